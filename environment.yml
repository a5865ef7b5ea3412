name: curvescope
channels:
  - conda-forge
dependencies:
  - python=3.13
  - sage=10.9
  - jupyterlab
  - ipywidgets
  - matplotlib
  - pytest
  - yosys
  - verilator
  - iverilog
  - cxx-compiler
  - make
  - pip
  - pip:
      - .[all]
