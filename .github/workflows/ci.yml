name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: ${{ matrix.sessions }}
    # This image comes with Chromium on PATH.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", sessions: lint types tests }
          - { python: "3.11", sessions: docs browser, site: true }
          - { python: "3.11", sessions: package oldest }
          - { python: "3.13", sessions: newest }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install a font for the figures with Japanese names
        run: sudo apt-get update -qq && sudo apt-get install -qq fonts-noto-cjk
      - run: python noxfile.py -s ${{ matrix.sessions }}
      - if: matrix.site
        uses: actions/upload-pages-artifact@v4
        with:
          path: docs/_build/html

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
