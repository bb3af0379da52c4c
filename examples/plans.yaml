# yaml-language-server: $schema=../schemas/plans.schema.json
version: 1
plans:
  - name: follow-the-docs
    match: { task: follow-the-docs }
    steps:
      fetch: { tool: fetch_page, arguments: { url: https://docs.example.com/install }, max: 1 }
      extract: { tool: extract_command, after: [fetch], max: 1 }
      run: { tool: run_in_sandbox, after: [extract], max: 1, guard: { command: "step:extract" } }
