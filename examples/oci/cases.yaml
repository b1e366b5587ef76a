- id: api/version
  rules: [§1]
  profile: pull
  request: { path: /v2/ }
  response: { status: 200 }

- id: pull/unknown-blob
  rules: [§2.1]
  profile: pull
  request:
    path:
      - &repository [/v2/, { $param: namespace }, /, { $param: run }]
      - /unknown/blobs/
      - &digest sha256:2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824 # of "hello"
  response: { status: 404 }

- id: pull/unknown-manifest
  rules: [§1, §2.2]
  profile: pull
  request: { path: [*repository, /unknown/manifests/latest] }
  response:
    status: 404
    json: { $oneOf: [{ $absent: true }, { errors: { $is: { each: { code: { $regex: "^[A-Z_]+$" } } } } }] }

- id: push/whole-blob
  rules: [§2.1, §3.1]
  profile: push
  steps:
    - name: start
      request: { method: POST, path: [*repository, /whole/blobs/uploads/] }
      response: &started { status: 202, headers: { location: { $type: string } } }
    - &put
      name: put
      request:
        method: PUT
        path: { $from: start.result.headers.location }
        query: { digest: *digest }
        headers: &bytes { Content-Type: application/octet-stream }
        text: hello
      response: { status: 201, headers: { location: { $type: string } } }
    - request: { path: { $from: put.result.headers.location }, follow: 3 }
      response: { status: 200, text: hello }
    - request: { method: HEAD, path: [*repository, /whole/blobs/, *digest], follow: 3 }
      response: { status: 200 }

- id: push/wrong-digest
  rules: [§3.1]
  profile: push
  steps:
    - name: start
      request: { method: POST, path: [*repository, /wrong/blobs/uploads/] }
      response: *started
    - request:
        method: PUT
        path: { $from: start.result.headers.location }
        query: { digest: *digest }
        headers: *bytes
        text: goodbye
      response: { status: 400 }
    - request: { path: [*repository, /wrong/blobs/, *digest] }
      response: { status: 404 }

- id: pull/range
  rules: [§2.3]
  level: should
  profile: push
  steps:
    - name: start
      request: { method: POST, path: [*repository, /range/blobs/uploads/] }
      response: *started
    - *put
    - request: { path: [*repository, /range/blobs/, *digest], headers: { Range: bytes=1-3 }, follow: 3 }
      response: { status: 206, headers: { content-range: bytes 1-3/5 }, text: ell }

- id: delete/blob
  rules: [§5]
  profile: management
  steps:
    - name: start
      request: { method: POST, path: [*repository, /delete-blob/blobs/uploads/] }
      response: *started
    - *put
    - request: { method: DELETE, path: &blob [*repository, /delete-blob/blobs/, *digest] }
      response: { status: 202 }
      skipIf: { status: { $oneOf: [400, 405] } }
    - request: { path: *blob }
      response: { status: 404 }
      within: 2s
