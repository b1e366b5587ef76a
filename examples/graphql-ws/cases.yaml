- id: subprotocol
  rules: [SOCKET-1]
  response: { headers: { sec-websocket-protocol: graphql-transport-ws } }

- id: connect/acknowledged
  rules: [CONNECT-1]
  steps:
    - &connect
      send: { json: { type: connection_init } }
      receive: { json: { type: connection_ack } }

- id: connect/twice
  rules: [CONNECT-2]
  steps:
    - *connect
    - { send: { json: { type: connection_init } }, closed: 4429 }

- id: connect/never
  rules: [CONNECT-3]
  closed: 4408

- id: connect/operation-first
  rules: [CONNECT-4]
  send: { json: { type: subscribe, id: a, payload: { query: '{ echo(text: "a") }' } } }
  closed: 4401

- id: ping/before-connecting
  rules: [PING-1]
  steps:
    - &ping
      send: { json: { type: ping } }
      receive: { json: { type: pong } }

- id: ping/unasked-pong
  rules: [PING-2]
  steps:
    - *connect
    - send: { json: { type: pong } }
    - *ping

- id: operation/query
  rules: [RESULT-1]
  steps:
    - *connect
    - &echo
      send:
        json:
          type: subscribe
          id: a
          payload: { query: "query ($t: String!) { echo(text: $t) }", variables: { t: größe } }
      receive: { json: { type: next, id: a, payload: { data: { echo: größe } } } }
    - &complete
      receive: { json: { type: complete, id: a } }

- id: operation/stream
  rules: [RESULT-1]
  steps:
    - *connect
    - send: { json: { type: subscribe, id: a, payload: { query: "subscription { count(to: 2) }" } } }
    - receive: { json: { type: next, id: a, payload: { data: { count: 1 } } } }
    - receive: { json: { type: next, id: a, payload: { data: { count: 2 } } } }
    - *complete

- id: operation/two-at-once
  rules: [RESULT-2]
  steps:
    - *connect
    - &hold
      send: { json: { type: subscribe, id: held, payload: { query: "{ held }" } } }
    - *echo
    - *complete
    - &release
      send: { json: { type: subscribe, id: release, payload: { query: "mutation { release }" } } }
      where: { json: { id: release } }
      receive: { json: { type: next, payload: { data: { release: true } } } }
    - where: { json: { id: held } }
      receive: { json: { type: next, payload: { data: { held: true } } } }

- id: operation/invalid
  rules: [ERROR-1]
  steps:
    - *connect
    - send: { json: { type: subscribe, id: a, payload: { query: "{ nothing }" } } }
      receive: { json: { type: error, id: a, payload: [{ message: { $type: string } }] } }
    - { where: { json: { id: a } }, silence: 100ms }

- id: id/active
  rules: [ID-1]
  steps:
    - *connect
    - *hold
    - *hold
    - closed: 4409

- id: id/used-again
  rules: [ID-2]
  steps: [*connect, *echo, *complete, *echo, *complete]

- id: cancel/no-result
  rules: [CANCEL-1]
  steps:
    - *connect
    - *hold
    - send: { json: { type: complete, id: held } }
    - *release
    - { where: { json: { id: held, type: next } }, silence: 100ms }

- id: cancel/unknown-id
  rules: [CANCEL-2]
  steps:
    - *connect
    - send: { json: { type: complete, id: nobody } }
    - *ping

- id: invalid/not-json
  rules: [INVALID-1]
  steps:
    - *connect
    - { send: { text: "{" }, closed: 4400 }

- id: invalid/unknown-type
  rules: [INVALID-1]
  steps:
    - *connect
    - { send: { json: { type: dance } }, closed: 4400 }
