# The settings of docker-registry. It keeps nothing on disk, and the config gives it its address.
version: 0.1
log: { level: error, accesslog: { disabled: true } }
storage:
  inmemory: {}
  delete: { enabled: true }
