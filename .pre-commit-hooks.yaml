- id: tfgec
  name: tfgec
  description: Check the English of Markdown and text files.
  entry: tfgec check
  language: python
  files: \.(md|markdown|txt)$
  exclude: (requirements[^/]*|constraints[^/]*|CMakeLists|robots|LICEN[CS]E[^/]*)\.txt$
  require_serial: true
