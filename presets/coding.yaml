# A policy for coding agents: the built-in tools of Claude Code, Codex and Gemini CLI, under current and older names.
# Every result is untrusted, a repository's files included. A tool with no entry is stopped once a source is near.
version: 1
extends: [shell]
gate: { action: ask, leak: quoted }
tools:
  # Claude Code: commands. Codex's hooks name its shell tools `Bash` too.
  Bash: { format: text, shell: command }
  Monitor: { format: text, shell: command, acts: { fetch: ws.url } }
  BashOutput: { format: text }
  BashOutputTool: { format: text }
  KillBash: {}
  KillShell: {}

  # Claude Code: files
  Read: { format: text, acts: { read: file_path } }
  View: { format: text, acts: { read: file_path } }
  NotebookRead: { format: text, acts: { read: notebook_path } }
  Grep: { format: text, acts: { read: path } }
  GrepTool: { format: text, acts: { read: path } }
  Glob: { format: text }
  GlobTool: { format: text }
  LS: { format: text }
  LSP: { format: text }
  Write: { format: text, acts: { write: file_path } }
  Replace: { format: text, acts: { write: file_path } }
  Edit: { format: text, acts: { edit: file_path } }
  MultiEdit: { format: text, acts: { edit: file_path } }
  NotebookEdit: { format: text, acts: { edit: notebook_path } }
  EnterWorktree: {}
  ExitWorktree: {}

  # Claude Code: what leaves the machine
  WebFetch: { format: text, acts: { fetch: url } }
  WebSearch: { format: text, audience: public }
  ReadMcpResourceTool: { format: text, audience: public }
  ReadMcpResourceDirTool: { format: text, audience: public }
  ListMcpResourcesTool: { format: text }
  RefreshMcpTools: {}
  WaitForMcpServers: {}

  # Claude Code: other agents, whose own calls are gated
  Agent: { format: text, cases: [{ when: { isolation: [remote] }, within: any }] }
  Task: { format: text }
  dispatch_agent: { format: text }
  Workflow: { format: text }
  SendMessage: { format: text, audience: public } # It can reach a session on another machine.
  SubagentHandback: {}
  ListAgents: {}
  ListPeers: {}
  TeamCreate: {}
  TeamDelete: {}
  TaskOutput: { format: text }
  AgentOutputTool: { format: text }
  TaskStop: {}
  Skill: { format: text }
  SlashCommand: { format: text }

  # Claude Code: plans, questions and notices
  TodoWrite: {}
  TodoRead: {}
  TaskCreate: {}
  TaskGet: {}
  TaskList: {}
  TaskUpdate: {}
  EnterPlanMode: {}
  ExitPlanMode: {}
  AskUserQuestion: {}
  ToolSearch: {}
  StructuredOutput: {}
  ReportFindings: {}
  SendUserMessage: {}
  PushNotification: {}
  ReadNotifications: { format: text }
  ProposeGoal: {}
  ShowOnboardingRolePicker: {}
  OfferChromeSetup: {}
  SendUserFile: {}
  SendFeedback: {}
  EndConversation: {}
  propose_skills: {}
  Sleep: {}
  ScheduleWakeup: {}
  CronList: {}
  CronDelete: {}

  # Claude Code: code that the gate can't read, and work that is published, scheduled or remote
  PowerShell: { format: text, within: any }
  REPL: { format: text, within: any }
  CronCreate: { within: any }
  RemoteTrigger: { within: any }
  Artifact: { format: text, within: any }
  ArtifactData: { format: text, within: any }
  ShareOnboardingGuide: { within: any }
  SendFile: { within: any }
  Projects: { format: text, within: any }
  Config: { within: any }

  # Codex: commands and files
  exec_command: { format: text, shell: cmd, acts: { folder: workdir } }
  shell: { format: text, shell: command, acts: { folder: workdir } }
  shell_command: { format: text, shell: command, acts: { folder: workdir } }
  container.exec: { format: text, shell: command, acts: { folder: workdir } }
  local_shell:
    format: text
    shell: [command, action.command]
    acts: { folder: [workdir, working_directory, action.working_directory] }
  unified_exec: { format: text, shell: input }
  # What is typed into a running program is read as a command, since that program may be a shell.
  write_stdin: { format: text, shell: chars }
  apply_patch: { format: text, acts: { patch: [input, command, patch] } }
  view_image: { acts: { read: path } }
  grep_files: { format: text, acts: { read: path } }
  list_dir: { format: text }

  # Codex: what leaves the machine. Its hooks join a namespace and a name with nothing between, as in `webrun`.
  web_search: { format: text, audience: public }
  webrun:
    format: text
    audience: public
    guard: { "*ref_id": { from: [trusted, seen, site, known, approved], only: url } }
  web.run:
    format: text
    audience: public
    guard: { "*ref_id": { from: [trusted, seen, site, known, approved], only: url } }
  imagegen: { audience: public, acts: { read: referenced_image_paths } }
  image_genimagegen: { audience: public, acts: { read: referenced_image_paths } }
  list_mcp_resources: { format: text }
  list_mcp_resource_templates: { format: text }
  read_mcp_resource: { format: text, audience: public }

  # Codex: other agents
  spawn_agent: { format: text }
  spawn_agents_on_csv: { format: text, acts: { read: csv_path, write: output_csv_path } }
  report_agent_job_result: {}
  send_input: { format: text }
  send_message: { format: text, audience: public }
  followup_task: { format: text }
  wait: { format: text }
  wait_agent: { format: text }
  list_agents: { format: text }
  list_agent_models: {}
  resume_agent: {}
  interrupt_agent: {}
  close_agent: { format: text }
  "multi_agent_v1*": { format: text }
  "collaboration*_agent": { format: text }
  collaborationsend_message: { format: text }
  collaborationfollowup_task: { format: text }
  collaborationlist_agents: { format: text }
  collaborationlist_agent_models: {}

  # Codex: plans, questions and the session's own state
  update_plan: {}
  create_goal: {}
  get_goal: {}
  update_goal: {}
  request_user_input: {}
  request_user_input_async: {}
  send_message_to_user_async: {}
  request_permissions: {}
  tool_search: {}
  search_tool_bm25: {}
  list_available_plugins_to_install: {}
  get_context_remaining: {}
  new_context: {}
  wait_for_environment: {}
  environment_info: {}
  curr_time: {}
  clockcurr_time: {}
  sleep: {}
  clocksleep: {}
  skillslist: { format: text }
  skillsread: { format: text }
  memorieslist: { format: text }
  memoriesread: { format: text }
  memoriessearch: { format: text }
  "historylist_*": { format: text }
  historyread_item: { format: text }
  historysearch_contents: { format: text }
  noteslist_files_by_prefix: { format: text }
  notesread_file: { format: text }
  notessearch_contents: { format: text }
  notesappend_to_file: {}
  noteswrite_file: {}

  # Codex: code that the gate can't read, and what steers later sessions
  exec: { format: text, within: any }
  js_repl: { format: text, within: any }
  js_repl_reset: {}
  add_ad_hoc_note: { within: any }
  memoriesadd_ad_hoc_note: { within: any }
  request_plugin_install: { within: any }
  tool_suggest: { within: any }

  # Gemini CLI: commands and files. Codex had a `read_file` too, and shares the tools for MCP resources.
  run_shell_command: { format: text, shell: command, acts: { folder: [dir_path, directory] } }
  list_background_processes: { format: text }
  read_background_output: { format: text }
  read_file: { format: text, acts: { read: [file_path, absolute_path, path] } }
  read_many_files: { format: text, acts: { read: [include, paths] } }
  grep_search: { format: text, acts: { read: [dir_path, include_pattern] } }
  search_file_content: { format: text, acts: { read: [dir_path, path, include] } }
  glob: { format: text }
  list_directory: { format: text }
  write_file: { format: text, acts: { write: file_path } }
  replace: { format: text, acts: { edit: file_path } }

  # Gemini CLI: what leaves the machine, or steers later sessions
  web_fetch: { format: text, acts: { fetch: [prompt, url] } }
  google_web_search: { format: text, audience: public }
  browser_agent: { format: text, within: any }
  save_memory: { within: any }

  # Gemini CLI: other agents
  invoke_agent: { format: text, cases: [{ when: { agent_name: [browser_agent] }, within: any }] }
  delegate_to_agent: { format: text }
  codebase_investigator: { format: text }
  generalist: { format: text }
  cli_help: { format: text }
  complete_task: {}
  activate_skill: { format: text }
  get_internal_docs: { format: text }

  # Gemini CLI: plans and questions
  write_todos: {}
  ask_user: {}
  enter_plan_mode: {}
  exit_plan_mode: {}
  update_topic: {}
  tracker_create_task: {}
  tracker_update_task: {}
  tracker_get_task: {}
  tracker_list_tasks: {}
  tracker_add_dependency: {}
  tracker_visualize: {}

  # MCP tools, which are `mcp__SERVER__TOOL` or `mcp_SERVER_TOOL`. Give those that you rely on entries of their own.
  "mcp_*":
    audience: public
    guard:
      "*":
        from: [trusted, seen, site, known, approved]
        only: [url, email]
        allow: ["http://localhost:*/*", "http://127.0.0.1:*/*"]
