# First, in the operator's namespace: kubectl create secret generic ticket --from-file ticket=FILE
# The claims central-ceph-rbd and central-cephfs are made by themselves, and become StorageClasses.
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClient
metadata:
  name: central
spec:
  storageProviderEndpoint: storage.example:50051
  onboardingTicketSecretRef: {name: ticket}
  # A ticket from OpenShift Data Foundation has no pin. Give the provider's CA, or the key that the status shows:
  # tls: {pin: "sha256:..."}
