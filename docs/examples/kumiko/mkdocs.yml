# benchpub reads only theme.palette.primary and the order of pages in nav from this file.
site_name: Built by benchpub

# No such folder exists, so `mkdocs build` and `mkdocs gh-deploy` stop, and say this, before they write.
docs_dir: MkDocs would skip the privacy checks, so run benchpub build
