site_name: mlnotes
site_description: Information theory, regression, decision trees and ensembles, with worked examples and formulas that the build checks.
# Where the site is published, for the sitemap, canonical links, the 404 page and the install line.
site_url: !ENV [MLNOTES_SITE_URL, null]
# Each page is a file of its own, so that the same build works from any host, sub-path or folder.
use_directory_urls: false

extra:
  # The one setting behind the edit and "report a mistake" links: the repository's web address.
  repository: !ENV [MLNOTES_REPOSITORY, ""]
  generator: false
  alternate: true  # shows our language switch; a list would make the theme fetch each sitemap

exclude_docs: |
  _hooks/

watch: [mlnotes, tests/properties, translations]

# Links and anchors are checked by docs/_hooks/verifier/links.py, which can also name the line.
validation:
  nav: {omitted_files: warn, not_found: warn}
  links: {not_found: ignore, anchors: ignore, unrecognized_links: ignore}

hooks:
  - docs/_hooks/site/verify.py
  - docs/_hooks/site/chinese.py
  - docs/_hooks/site/install.py
  - docs/_hooks/site/downloads.py
  - docs/_hooks/site/finish.py
  - docs/_hooks/site/search.py
  - docs/_hooks/site/reload.py
  - docs/_hooks/site/runtime.py

theme:
  name: material
  custom_dir: docs/_hooks/theme
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.lazy  # or every listing is measured as the page loads; finish.py adds the copy buttons
    - navigation.footer
    - navigation.prune
    - navigation.tabs
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

extra_css:
  - assets/site.css

extra_javascript:
  - {path: assets/say.js, defer: true}
  - {path: assets/site.js, defer: true}
  - {path: assets/language.js, defer: true}
  - {path: assets/install.js, defer: true}

plugins:
  - search  # for the theme's search box; docs/_hooks/site/search.py writes the index
  - markdown-exec:
      languages: [python]
      ansi: "off"
  - mkdocstrings:
      enable_inventory: false
      handlers:
        python:
          paths: [.]
          options:
            show_source: false
            show_root_heading: true
            show_root_full_path: false
            show_bases: false
            members_order: source
            filters: ["!^_"]

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - md_in_html
  - tables
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.arithmatex: {generic: true, inline_syntax: [dollar], block_syntax: [dollar]}
  - pymdownx.details
  # The default marks indented text as Python, so that the verifier can refuse it.
  - pymdownx.highlight: {pygments_lang_class: true, default_lang: python}
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}

nav:
  - Home: index.md
  - Information:
      - Self-information: information/self-information.md
      - Entropy: information/entropy.md
      - Cross-entropy and KL: information/cross-entropy.md
      - Information gain: information/information-gain.md
      - Gain ratio: information/gain-ratio.md
      - Gini impurity: information/gini.md
  - Regression:
      - Linear regression: regression/linear-model.md
      - Gradient descent: regression/gradient-descent.md
      - Stochastic gradient descent: regression/stochastic-descent.md
      - Ordinary least squares: regression/least-squares.md
      - Descent vs the normal equation: regression/descent-or-closed-form.md
      - Polynomial regression: regression/polynomial.md
      - Locally weighted regression: regression/locally-weighted.md
      - Stepwise regression: regression/stepwise.md
      - Ridge regression: regression/ridge.md
      - Lasso regression: regression/lasso.md
      - Elastic net: regression/elastic-net.md
      - Dummy variables and diagnostics: regression/categorical-features.md
      - Logistic regression: regression/logistic.md
  - Trees:
      - Decision trees: trees/what-a-tree-is.md
      - ID3: trees/id3.md
      - A tree from scratch: trees/forty-lines.md
      - Continuous features and binning: trees/splitting-and-binning.md
      - C4.5: trees/c45.md
      - CART classification: trees/cart-classification.md
      - CART regression: trees/cart-regression.md
      - Overfitting: trees/overfitting.md
      - Pruning: trees/pruning.md
      - C5.0: trees/c50.md
      - CHAID: trees/chaid.md
      - QUEST: trees/quest.md
      - Six trees compared: trees/six-trees.md
      - Visualising a tree: trees/drawing-trees.md
  - Evaluation:
      - Cross-validation and test sets: evaluation/cross-validation.md
      - Bias and variance: evaluation/bias-variance.md
      - Classification metrics: evaluation/classification-metrics.md
  - Ensembles:
      - Bagging and random forests: ensembles/random-forests.md
      - AdaBoost: ensembles/adaboost.md
      - Gradient boosting: ensembles/gradient-boosting.md
  - Projects:
      - A regression project: projects/regression.md
      - A classification project: projects/classification.md
  - Toolbox:
      - math: toolbox/math.md
      - re: toolbox/re.md
      - NumPy: toolbox/numpy.md
      - pandas: toolbox/pandas.md
      - SciPy: toolbox/scipy.md
      - Matplotlib: toolbox/matplotlib.md
      - scikit-learn: toolbox/scikit-learn.md
      - TensorFlow: toolbox/tensorflow.md
      - Keras: toolbox/keras.md
      - PyTorch: toolbox/pytorch.md
  - Practice:
      - Workbench: practice/workbench.md
      - Why is my answer different?: practice/why-different.md
      - Worksheets: practice/worksheets.md
      - Textbook companions:
          - Overview: textbooks/index.md
          - Zhou Zhihua (西瓜书): textbooks/zhou.md
          - Li Hang (统计学习方法): textbooks/li-hang.md
          - Mitchell: textbooks/mitchell.md
          - Han, Kamber and Pei: textbooks/han.md
          - Tan, Steinbach and Kumar: textbooks/tan.md
          - Ng's CS229 notes: textbooks/cs229.md
  - Reference:
      - Notation and conventions: reference/notation.md
      - Properties: reference/properties.md
      - Corrections to the source notes: reference/corrections.md
      - Glossary: reference/glossary.md
      - Data sets: reference/datasets.md
      - Reading your own table: reference/reading-tables.md
      - Agreement with other programs: reference/agreement.md
      - Performance: reference/performance.md
      - API:
          - Tables and data: reference/api/tables.md
          - Information: reference/api/information.md
          - Regression: reference/api/regression.md
          - Trees: reference/api/trees.md
          - Ensembles: reference/api/ensembles.md
          - Binning and evaluation: reference/api/binning-and-evaluation.md
          - Working: reference/api/working.md
          - Plots: reference/api/plots.md
          - Practice: reference/api/practice.md
  - Contributing:
      - Fix a page: contributing/fix-a-page.md
      - Fix a translation: contributing/fix-a-translation.md
      - Write a page: contributing/write-a-page.md
      - Architecture: contributing/architecture.md
