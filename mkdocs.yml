# `make docs` copies the pages to docs_dir in the repository's own layout, so that links hold.
site_name: carole
docs_dir: build/pages
site_dir: build/site
use_directory_urls: false
strict: true
hooks:
  - docs/mkdocs_hooks.py
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: readthedocs
  highlightjs: false # It would be fetched from another site.
markdown_extensions:
  - toc:
      permalink: true
      # Headings get the anchors that GitHub gives them.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
