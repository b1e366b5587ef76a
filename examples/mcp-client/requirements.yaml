- id: INIT-1
  level: must
  quote: "The first message must be the request initialize, with a protocol version, capabilities and the client's name and version."
- id: INIT-2
  level: must
  quote: "After the response, the client must send the notification notifications/initialized."
- id: INIT-3
  level: should
  quote: "Until that response has come, the client should send no other request but ping."
- id: VERSION-1
  level: should
  quote: "A client that does not support the version in the response should disconnect."
- id: VERSION-2
  level: must
  quote: "Every later request must have the header MCP-Protocol-Version"
- id: VERSION-3
  level: should
  quote: "MCP-Protocol-Version, which should hold the version that was agreed."
- id: SEND-1
  level: must
  quote: "Each message must be a POST, whose Accept lists both application/json and text/event-stream."
- id: RESPONSE-1
  level: must
  quote: "The client must be able to read a response in either of those types."
- id: PING-1
  level: must
  quote: "The client must answer the server's ping with an empty result."
- id: RESUME-1
  level: should
  quote: "A client that wants to resume a stream should send a GET with the id of the last event in Last-Event-ID."
- id: SESSION-1
  level: must
  quote: "If the response to initialize has an Mcp-Session-Id, every later request must have it."
- id: SESSION-2
  level: must
  quote: "After a 404 to a request that had a session id, the client must send a new initialize, without that id."
- id: SESSION-3
  level: should
  quote: "A client that is done with a session should send a DELETE with its id."
