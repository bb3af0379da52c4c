version: 1
shell:
  programs: {}
