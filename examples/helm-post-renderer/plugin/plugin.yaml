# Helm 4 runs a post-renderer only as a plugin. This one runs the krm-replace on the PATH.
apiVersion: v1
type: postrenderer/v1
name: krm-replace
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: krm-replace
