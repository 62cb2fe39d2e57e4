"""`Network.forward` for kernels, in two halves: the value of a position, and then the logits of its legal actions.

The rows of absent units and places are skipped, as are the inputs that are zero. A test holds it to torch's output.
"""

import math

from dreadfield.agents.neural.effects import EFFECT_WIDTH, write_effects
from dreadfield.agents.neural.features import add_foresight
from dreadfield.agents.neural.packing import CODES, POOLS, Layer, Net, Row
from dreadfield.agents.neural.products import LINEAR, RELU, add_term, add_terms, add_up
from dreadfield.engine.jit.compiler import FloatRows, Floats, rule, shared_kernel
from dreadfield.engine.model.state import Offer, State
from dreadfield.engine.model.verb_rows import Object
from dreadfield.engine.model.verbs import OBJECT_OF
from dreadfield.envs.observation.cache import forget
from dreadfield.envs.observation.columns import PROSPECT_WIDTH, STANDING_WIDTH
from dreadfield.envs.observation.layout import ABSENT, POINTS
from dreadfield.envs.observation.observe import write_observation

UNKNOWN = -1e9
"""The logit of an action that the network has no output for."""
_LIMIT = 1e6
_UNIT_POOLS = 3
_TYPICAL_MARGIN = 220.0


@rule
def look(net: Net, state: State, cells: Floats, with_orders: bool) -> None:
    """Write the input for the side to move. A value alone needs no prospects of orders, which are the dearest part."""
    slots = net.offsets.friend.rows
    write_observation(state, net.cache, net.offsets, state.to_move, cells[: net.seen], net.mask[: net.actions])  # type: ignore[arg-type]
    cells = cells if with_orders else cells[: net.seen + 2 * slots * STANDING_WIDTH]
    add_foresight(state, net.sizing, slots, net.seen, cells)
    for column in range(len(cells) if net.blind else 0):
        cells[column] *= column == net.columns.turn


@rule
def _feed(net: Net, layer: Layer, inputs: Floats) -> None:
    """Add a layer's bias and its first so many inputs to the sum."""
    add_terms(net.terms, layer.start, layer.width, inputs[: layer.inputs])
    add_term(net.terms, layer.start + layer.inputs * layer.width, 1.0)


@rule
def _dense(
    net: Net, weights: FloatRows, rows: FloatRows, layer: Layer, inputs: Floats, base: int, out: int, floor: float
) -> None:
    """The row `out` becomes the layer's output, plus the row `base` and whatever else has been fed."""
    _feed(net, layer, inputs)
    add_up(net.terms, weights, rows[base], rows[out][: layer.width], floor)


@rule
def _bounded(number: float) -> float:
    """Weights from a stranger's file may be finite and still overflow."""
    return min(_LIMIT, number) if number > -_LIMIT else -_LIMIT


@rule
def _units(net: Net) -> int:
    return 2 * net.offsets.friend.rows


@rule
def _places(net: Net) -> int:
    return POINTS + net.offsets.site.rows + net.offsets.mines.rows


@rule
def _unit_start(net: Net, unit: int) -> int:
    """Its first column tells whether it is present."""
    return net.offsets.friend.start + unit * net.offsets.friend.width


@rule
def _place_start(net: Net, place: int) -> int:
    return net.offsets.direction.start + place * net.offsets.direction.width


@rule
def _code_unit(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats, unit: int) -> None:
    _feed(net, net.layers.standing_in, cells[net.seen + unit * STANDING_WIDTH :])
    _dense(net, weights, rows, net.layers.unit_in, cells[_unit_start(net, unit) :], Row.FOR_UNITS, CODES + unit, RELU)


@rule
def _recode_unit(net: Net, weights: FloatRows, rows: FloatRows, unit: int) -> None:
    code = CODES + unit
    _dense(net, weights, rows, net.layers.unit_again, rows[code], Row.UNIT_VERDICT, code + _units(net), RELU)


@rule
def _code_place(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats, place: int) -> None:
    code = CODES + 2 * _units(net) + place
    _dense(net, weights, rows, net.layers.place_in, cells[_place_start(net, place) :], Row.FOR_PLACES, code, RELU)


@rule
def _read_question(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats) -> None:
    layers, context = net.layers, rows[Row.FIRST_CONTEXT]
    for unit in range(_units(net)):
        row = cells[_unit_start(net, unit) :]
        if row[net.columns.is_actor]:
            _feed(net, layers.actor_in, row)
        if row[net.columns.is_subject]:
            _feed(net, layers.subject_in, row)
    _dense(net, weights, rows, layers.header_in, cells, Row.ZEROS, Row.FIRST_CONTEXT, RELU)
    _dense(net, weights, rows, layers.unit_question, context, Row.ZEROS, Row.FOR_UNITS, LINEAR)
    _dense(net, weights, rows, layers.place_question, context, Row.ZEROS, Row.FOR_PLACES, LINEAR)


@rule
def _share(net: Net, cells: Floats, pool: int, member: int) -> float:
    """As `_unit_shares` and `_place_shares` give it, before they scale it."""
    if pool >= _UNIT_POOLS:
        return float(cells[_place_start(net, member) + (net.columns.objective if pool == _UNIT_POOLS else 0)])
    start = _unit_start(net, member)
    enemy = cells[start + net.columns.enemy]
    near = cells[start + net.columns.near]
    return float(cells[start] - enemy if pool == 0 else enemy if pool == 1 else 2 * enemy * near)


@rule
def _pool(net: Net, rows: FloatRows, cells: Floats, pool: int) -> None:
    of_units, total = pool < _UNIT_POOLS, 0.0
    members, first = (_units(net), CODES) if of_units else (_places(net), CODES + 2 * _units(net))
    for member in range(members):
        total += _share(net, cells, pool, member)
    scale = 1 / (max(4.0, total / 2) if of_units else max(3.0, total))
    for member in range(members):
        add_term(net.terms, (first + member) * rows.shape[1], scale * _share(net, cells, pool, member))
    width = net.layers.unit_in.width if of_units else net.layers.place_in.width
    add_up(net.terms, rows, rows[Row.ZEROS], rows[Row.POOLS + pool][:width], LINEAR)


@rule
def _read_table(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats) -> None:
    layers, pooled, context = net.layers, net.layers.pooled, rows[Row.CONTEXT]
    for unit in range(_units(net)):
        if cells[_unit_start(net, unit)]:
            _code_unit(net, weights, rows, cells, unit)
    for place in range(_places(net)):
        if cells[_place_start(net, place)]:
            _code_place(net, weights, rows, cells, place)
    for pool in range(POOLS):
        _pool(net, rows, cells, pool)
    fed = layers.deeper.inputs
    for pool in range(POOLS):
        width = layers.unit_again.inputs if pool < _UNIT_POOLS else layers.place_again.inputs
        add_terms(net.terms, pooled.start + fed * pooled.width, pooled.width, rows[Row.POOLS + pool][:width])
        fed += width
    first = rows[Row.FIRST_CONTEXT][: layers.deeper.inputs]
    _dense(net, weights, rows, pooled, first, Row.ZEROS, Row.CONTEXT, RELU)
    _dense(net, weights, rows, layers.deeper, context, Row.ZEROS, Row.HIDDEN, RELU)
    add_term(net.terms, Row.HIDDEN * rows.shape[1], 1.0)
    add_up(net.terms, rows, context, context[: pooled.width], LINEAR)


@shared_kernel
def value_of(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats) -> float:
    """What the mover may expect: 1 for a win, -1 for a loss, and `margin` for each point still to be gained."""
    layers, units = net.layers, _units(net)
    _read_question(net, weights, rows, cells)
    _read_table(net, weights, rows, cells)
    _dense(net, weights, rows, layers.unit_verdict, rows[Row.CONTEXT], Row.ZEROS, Row.UNIT_VERDICT, LINEAR)
    for unit in range(units):
        if cells[_unit_start(net, unit)]:
            _recode_unit(net, weights, rows, unit)
    for unit in range(units):
        start = _unit_start(net, unit)
        sign = cells[start] - 2 * cells[start + net.columns.enemy]
        add_term(net.terms, (CODES + units + unit) * rows.shape[1], 0.25 * sign)
    add_up(net.terms, rows, rows[Row.ZEROS], rows[Row.POOLS][: layers.unit_again.width], LINEAR)
    _dense(net, weights, rows, layers.value_hidden, rows[Row.CONTEXT], Row.ZEROS, Row.HIDDEN, RELU)
    _feed(net, layers.unit_value, rows[Row.POOLS])
    _dense(net, weights, rows, layers.value_out, rows[Row.HIDDEN], Row.ZEROS, Row.OUTPUT, LINEAR)
    return _bounded(rows[Row.OUTPUT, 0])


@rule
def _logit(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats, state: State, offer: Offer) -> float:
    """An action that points at an empty row is scored all the same."""
    layers, output, aim = net.layers, net.outputs[offer.verb], OBJECT_OF[offer.verb]
    number = offer.index - state.action_starts[offer.verb]
    if aim == Object.FRIEND or aim == Object.ENEMY:
        unit = number + (net.offsets.friend.rows if aim == Object.ENEMY else 0)
        if not cells[_unit_start(net, unit)]:
            _code_unit(net, weights, rows, cells, unit)
            _recode_unit(net, weights, rows, unit)
        _dense(net, weights, rows, layers.unit_out, rows[CODES + _units(net) + unit], Row.ZEROS, Row.OUTPUT, LINEAR)
    elif aim == Object.DIRECTION or aim == Object.SITE:
        place = number + (POINTS if aim == Object.SITE else 0)
        if not cells[_place_start(net, place)]:
            _code_place(net, weights, rows, cells, place)
        code = rows[CODES + 2 * _units(net) + place]
        _dense(net, weights, rows, layers.place_again, code, Row.PLACE_VERDICT, Row.HIDDEN, RELU)
        _dense(net, weights, rows, layers.place_out, rows[Row.HIDDEN], Row.ZEROS, Row.OUTPUT, LINEAR)
    else:
        return float(rows[Row.PLAIN, output + (0 if aim == Object.POWER else number)])
    return float(rows[Row.OUTPUT, output])


@rule
def _prospect_score(net: Net, weights: FloatRows, rows: FloatRows, prospect: Floats) -> float:
    layers, code, again, score = net.layers, rows[Row.HIDDEN], rows[Row.OUTPUT], 0.0
    _dense(net, weights, rows, layers.prospect_in, prospect, Row.AIMS, Row.HIDDEN, RELU)
    _dense(net, weights, rows, layers.prospect_again, code, Row.ZEROS, Row.OUTPUT, RELU)
    for column in range(layers.prospect_again.inputs):
        score += (again[column] + code[column]) * rows[Row.STAKES, column]
    return score


@rule
def _effect_score(net: Net, weights: FloatRows, rows: FloatRows, targets: int) -> float:
    """Of the best of so many rows in `net.effects`."""
    best = -_LIMIT
    _dense(net, weights, rows, net.layers.effect_out, rows[Row.CONTEXT], Row.ZEROS, Row.OUTPUT, LINEAR)
    for target in range(targets):
        score = 0.0
        for column in range(1, EFFECT_WIDTH):
            score += rows[Row.OUTPUT, column] * net.effects[target * EFFECT_WIDTH + column]
        best = max(best, score)
    return best


@shared_kernel
def score_offers(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats, state: State) -> None:
    """Fill `net.logits`. It goes on from what `value_of` left in `rows`."""
    layers, context = net.layers, rows[Row.CONTEXT]
    _dense(net, weights, rows, layers.place_verdict, context, Row.ZEROS, Row.PLACE_VERDICT, LINEAR)
    _dense(net, weights, rows, layers.plain_out, context, Row.ZEROS, Row.PLAIN, LINEAR)
    _dense(net, weights, rows, layers.aims, context, Row.ZEROS, Row.AIMS, LINEAR)
    _dense(net, weights, rows, layers.stakes, context, Row.ZEROS, Row.STAKES, LINEAR)
    for choice in range(state.offer_count):
        offer, start = state.offers[choice], net.seen + _units(net) * STANDING_WIDTH + choice * PROSPECT_WIDTH
        if net.outputs[offer.verb] == ABSENT:
            net.logits[choice] = UNKNOWN
            continue
        logit = _logit(net, weights, rows, cells, state, offer)
        if start < len(cells) and cells[start]:
            logit += _prospect_score(net, weights, rows, cells[start:])
        targets = write_effects(state, choice, net.effects[: len(net.effects)])  # type: ignore[arg-type]
        if targets and not net.blind:
            logit += _effect_score(net, weights, rows, targets)
        net.logits[choice] = _bounded(logit)


@shared_kernel
def consult(net: Net, weights: FloatRows, rows: FloatRows, cells: Floats, state: State) -> float:
    """The whole network: it fills `net.logits`, and returns the value. Later calls of `look` must be at this battle."""
    forget(net.cache)
    look(net, state, cells, True)
    value = value_of(net, weights, rows, cells)
    score_offers(net, weights, rows, cells, state)
    return value


@rule
def favourite_of(net: Net, offers: int) -> int:
    """The first offer with the highest of `net.logits`."""
    best = 0
    for choice in range(offers):
        best = choice if net.logits[choice] > net.logits[best] else best
    return best


@rule
def win_chance_at(net: Net, value: float, turns_left: int) -> float:
    """From a value that includes the lead. The curve was fitted to games: the same value is surer near the end."""
    edge = value / (1 + net.margin * _TYPICAL_MARGIN) * 4.2 / (0.8 + min(5, turns_left))
    return (1 + edge / math.sqrt(1 + edge * edge)) / 2
