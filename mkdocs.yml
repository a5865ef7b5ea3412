# The manual and the docstrings as a searchable site: ./run site
site_name: curvescope
site_dir: build/site
strict: true
use_directory_urls: false
hooks: [tools/site_pages.py]
theme:
  name: material
  font: false
  features: [navigation.sections, search.highlight, content.code.copy]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
validation:
  omitted_files: warn
  anchors: warn
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
plugins:
  - search:
      separator: '[\s\-._()]+'
  - mkdocstrings:
      handlers:
        python:
          paths: [build/typing]
          options:
            members: false
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false
            docstring_section_style: list
            docstring_options: {returns_multiple_items: false, warn_missing_types: false}
nav:
  - index.md
  - installing.md
  - Teaching:
      - teaching.md
      - class.md
      - writing-lessons.md
      - scope.md
      - widgets.md
      - book.md
      - figures.md
  - Cores:
      - cores.md
      - cores/lecture.md
      - cores/fourq.md
      - cores/kummer.md
      - cores/tate.md
      - cores/ate.md
      - cores/k163.md
      - cores/curve25519.md
      - cores/prime.md
      - cores/montgomery.md
      - cores/binary.md
      - scoreboard.md
  - Your own work:
      - own-cores.md
      - own-rtl.md
      - faults.md
      - vectors.md
      - published-files.md
      - parameters.md
      - audit.md
      - verification.md
      - fpga.md
      - systems.md
      - architecture.md
  - Reference:
      - api.md
