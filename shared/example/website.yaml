apiVersion: example.quartet.dev/v1alpha1
kind: Website
metadata:
  name: hello
spec:
  page: <h1>Hello</h1>
  replicas: 2
  # Without this, the Service is pruned.
  expose: true
