int: 1
float: 1.0
text: "1"
word: yes
nothing: null
blank: {text: "", zero: 0, "no": false, list: [], map: {}}
padded: "\n\nfirst  \nsecond\n"
encoded: c2VjcmV0
dotted: {example.test/key: value, plain/key: other}
numbers: [0, 1, 2, 3, 4, 5]
letters: [a, b, a]
ports:
  - {name: http, port: 80, open: true, tls: {enabled: false, mode: plain}}
  - {name: https, port: 443, open: false}
  - {name: admin, port: 9000}
wanted: 443
