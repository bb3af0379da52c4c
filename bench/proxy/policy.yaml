version: 1
tools:
  read_email: {}
  send_email: { guard: { to: trusted } }
