id: river
version: 0.1.0
kind: capability
depends: [{ id: lute.core, range: "^0.0.1" }]
exports: { occasions: occasions/, directives: directives/, bridge: bridge/, state: state/ }
