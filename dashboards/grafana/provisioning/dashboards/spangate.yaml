apiVersion: 1
providers:
  - name: spangate
    type: file
    options:
      # Put or mount spangate.json in this folder.
      path: /var/lib/grafana/dashboards
