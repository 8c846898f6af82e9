load_from:
  - python_module:
      module_name: verity_eq_assets.definitions
      location_name: verity_eq_assets.definitions
