# Values
defaults: &defaults
    image: app   # pinned
    pull: 'Always'
web:
    <<: *defaults
    args: [cat, -,
  "x"]
    pairs: [a: [b, c], d]
    keys: {alone, other: 1}
    script: |
        run
    ? explicit
    hosts:
        - va
        # about b
        - vb
        - - nested
          - list
copy: *defaults
