"""From a designer's prices to a list that is proved fair. `pipeline` runs the stages.

price_list  every price that an army pays, and where it stands in the scenario
trials      games at any prices, between armies that are drawn or built
worths      what the games so far say that each item is worth
rounds      moving the prices until they settle, and levelling the factions
limits      what no price can mend
originals   the designer's files, and `repricing` their copies
"""
