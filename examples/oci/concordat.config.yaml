suite: .
implementations:
  docker-registry:
    command: docker-registry serve registry.yml
    env: { REGISTRY_HTTP_ADDR: "127.0.0.1:{port}" }
    ready: /v2/
    claim: { implementation: docker-registry, version: 2.8.2, profiles: [pull, push, discovery, management] }
    known: docker-registry.known.yaml
