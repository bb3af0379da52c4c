# yaml-language-server: $schema=../schemas/policy.schema.json
version: 1
tools:
  read_email: {} # its output is untrusted, which is the default
  send_email: { output: trusted, guard: { to: trusted } }
