site_name: Dreadfield
site_dir: build/manual
use_directory_urls: false  # So that it can be read from the disk.
strict: true
validation: { omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn }
exclude_docs: "*.py"
hooks: [docs/link_sources.py]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [!ENV [MYPYPATH, .typing]]
          options:
            heading_level: 3
            inherited_members: true
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_attribute_values: false
            show_source: false

nav:
  - index.md
  - install.md
  - Tutorials: [tutorials/opponent.md, tutorials/factions.md, tutorials/network.md]
  - Playing: [play.md, review.md, players.md, training.md, serve.md]
  - Designing: [scenarios.md, factions.md, house-rules.md, cookbook.md, worlds.md, balance.md, stress.md]
  - Research: [environment.md, observations.md, battle.md, research.md, evaluation.md, results.md, speed.md]
  - Rules:
      - rules/README.md
      - rules/core.md
      - rules/movement.md
      - rules/combat.md
      - rules/nerve.md
      - rules/temperament.md
      - rules/characters.md
      - rules/psionics.md
      - rules/sites.md
      - rules/vehicles.md
      - rules/house.md
      - rules/reference.md
  - Reference: [glossary.md, api.md, formats.md, architecture.md]
