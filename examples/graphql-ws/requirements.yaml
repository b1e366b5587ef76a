- id: SOCKET-1
  level: must
  quote: "The server accepts the subprotocol graphql-transport-ws."
- id: CONNECT-1
  level: must
  quote: "The server answers connection_init with connection_ack."
- id: CONNECT-2
  level: must
  quote: "A second connection_init makes the server close with 4429."
- id: CONNECT-3
  level: must
  quote: "If no connection_init comes in the time that the server allows, it closes with 4408."
- id: CONNECT-4
  level: must
  quote: "A subscribe that comes before the acknowledgement makes the server close with 4401."
- id: PING-1
  level: must
  quote: "The server answers ping with pong, at any time."
- id: PING-2
  level: must
  quote: "A pong that nobody asked for is no error."
- id: RESULT-1
  level: must
  quote: "Each result of a subscribe is a next with the operation's id, and complete follows the last."
- id: RESULT-2
  level: must
  quote: "Several operations may be active at once."
- id: ERROR-1
  level: must
  quote: "An operation that fails validation gets an error with a list of errors, and no complete."
- id: ID-1
  level: must
  quote: "A subscribe with the id of an active operation makes the server close with 4409."
- id: ID-2
  level: must
  quote: "Once an operation is complete, its id is free."
- id: CANCEL-1
  level: should
  quote: "After the client's complete, the server should not send that operation's result."
- id: CANCEL-2
  level: must
  quote: "An unknown id there is no error."
- id: INVALID-1
  level: must
  quote: "A message of an unknown type or form makes the server close with 4400."
