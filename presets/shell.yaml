version: 1
extends: [toolchains]
shell:
  programs:
    echo printf: { operands: text, does: echoes }
    cp: { last: write, flags: { -t --target-directory: write } }
    mv: { like: cp, operands: read remove }
    sed:
      operands: [text, read]
      flags:
        -e --expression: { value: text, operands: read }
        -i --in-place: { operands: [text, edit] }
    sh bash zsh dash:
      does: runsShell
      operands: [script, text]
      flags: { -c: { operands: [shell, text] }, -s: { operands: text }, -o -O: text }
    timeout: { operands: [text, command], flags: { -s --signal -k --kill-after: text } }
    env: { does: reveals, operands: command, flags: { -u --unset: text, -C --chdir: folder, -S --split-string: line } }
    find: { does: lists, operands: text, flags: { -name -iname: match, -exec -execdir: command, -delete: { operands: remove } } }
    curl:
      operands: host
      flags: { -o --output: write, -O --remote-name: saves, -d --data: data sends, -T --upload-file: read sends, -m --max-time: text }
    git:
      operands: text
      flags: { -C: folder, -c: setting }
      commands:
        push:
          does: uploads
          operands: [remote, text]
          flags: { -f --force: forces }
          cases: [{ with: ["+*", ":*"], does: forces }]
        clone: { does: saves, operands: [remote, write] }
