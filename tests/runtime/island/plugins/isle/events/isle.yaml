events:
  - name: storm
  - name: dusk
