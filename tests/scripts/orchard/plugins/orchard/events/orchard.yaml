events:
  - name: frost
