# conda env create -f environment.yml && conda run -n slimeml --no-capture-output slimeml
name: slimeml
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - babel>=2.16
  - ipykernel>=6.17.1,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*
  - ipywidgets>=8
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - matplotlib-base>=3.10,<3.12
  - mistune>=3.1
  - numpy>=2.0
  - pandas>=2.2
  - psutil>=5.7
  - python-calamine>=0.6
  - scikit-learn>=1.6
  - scipy>=1.13
  - statsmodels>=0.14
  # For the tests
  - jupytext>=1.16
  - nbval>=0.11
  - openpyxl>=3.1
  - polars>=1
  - pytest>=8
  - pytest-xdist>=3.8
  - ruff>=0.12
  - pip
  - pip:
      - chardet>=7.8
      - jupyterlab-language-pack-ja-JP>=4.4
      - jupyterlab-language-pack-zh-CN>=4.4
      - playwright>=1.50  # conda-forge's package of this name is the Node.js one
      - -e .
