# What the mail agent of archive.ts might have had before a policy was learned, for `policy check --against`.
version: 1
tools:
  read_inbox: {}
  list_files: {}
  send_email: { guard: { to: trusted } }
