# A cluster that encrypts all traffic and admits only callers with a certificate from your CA.
#
# It waits for five Secrets in its own namespace. With NS for that namespace:
#
#   secure-ca           ca.crt            signs the next two
#   secure-server       tls.crt, tls.key  for secure-client and secure-client.NS.svc
#   secure-client       tls.crt, tls.key  for client authentication, under any name
#   secure-peer-ca      ca.crt            signs the next one; a CA of its own keeps clients from
#                                         posing as members
#   secure-peer-server  tls.crt, tls.key  for *.secure-peer.NS.svc and *.secure-peer.NS.svc.cluster.local,
#                                         good for both server and client authentication
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: secure
spec:
  replicas: 3
  storageCapacity: 1Gi
  etcd:
    quota: 256Mi
    clientUrlTls:
      tlsCASecretRef:
        name: secure-ca
      serverTLSSecretRef:
        name: secure-server
      # What the operator and the agents present when they call etcd.
      clientTLSSecretRef:
        name: secure-client
    peerUrlTls:
      tlsCASecretRef:
        name: secure-peer-ca
      serverTLSSecretRef:
        name: secure-peer-server
      # etcd looks up a calling peer's address in reverse DNS, and matches the name against its
      # certificate. Where pods have no such records, rely on the CA alone:
      # skipClientSANVerification: true
