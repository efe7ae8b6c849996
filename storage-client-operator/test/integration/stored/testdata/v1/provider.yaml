---
apiVersion: storage.quartet.dev/v1alpha1
kind: StorageConsumer
metadata:
  creationTimestamp: "2026-12-31T01:15:58Z"
  finalizers:
  - storage.quartet.dev/teardown
  generation: 3
  name: shop
  namespace: operator-c8lg4
  resourceVersion: "271"
  uid: 5f9d97bd-29e7-4cbe-a165-4ee3be84e145
spec:
  clientName: storageconsumer-fc239903-f293-40d9-9664-151743c0d607
  quota: 1Gi
  state: Active
  tenant: 5bd9f02ca2ddcfca
  ticketID: 1d06b944350ef74a84d5374b390372a3
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 3
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 3
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 3
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: it uses 0 of 1Gi
    observedGeneration: 3
    reason: WithinQuota
    status: "True"
    type: WithinQuota
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: storageconsumer-fc239903-f293-40d9-9664-151743c0d607 sends heartbeats
    observedGeneration: 3
    reason: Heartbeat
    status: "True"
    type: Heard
  monitors:
  - a=127.0.0.1:17878
  observedGeneration: 3
  used: "0"
---
apiVersion: storage.quartet.dev/v1alpha1
kind: StorageShare
metadata:
  creationTimestamp: "2026-12-31T01:15:59Z"
  finalizers:
  - storage.quartet.dev/teardown
  generation: 1
  name: share-29065d51f59b3ca7a75b
  namespace: operator-c8lg4
  resourceVersion: "311"
  uid: 69df7de6-5262-481b-bd19-00f7474c4b32
spec:
  claim: shop-ceph-rbd
  consumer: shop
  pool: rbd
  state: Granted
  tenant: 5bd9f02ca2ddcfca
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:16:06Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:16:06Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:16:01Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:16:06Z"
    message: 'Ceph has keys for claim shop-ceph-rbd (encryption: none)'
    observedGeneration: 1
    reason: HasKeys
    status: "True"
    type: Accessible
  observedGeneration: 1
  used: "0"
---
apiVersion: storage.quartet.dev/v1alpha1
kind: StorageShare
metadata:
  creationTimestamp: "2026-12-31T01:15:59Z"
  finalizers:
  - storage.quartet.dev/teardown
  generation: 1
  name: share-a485d782a9586d6cf894
  namespace: operator-c8lg4
  resourceVersion: "335"
  uid: 43382289-7dbe-48ae-8e1d-3051af776b3b
spec:
  claim: shop-cephfs
  consumer: shop
  fileSystem: cephfs
  pool: cephfs-data
  state: Granted
  tenant: 5bd9f02ca2ddcfca
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:16:14Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:16:14Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:16:01Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:16:14Z"
    message: 'Ceph has keys for claim shop-cephfs (encryption: none)'
    observedGeneration: 1
    reason: HasKeys
    status: "True"
    type: Accessible
  observedGeneration: 1
  used: "0"
---
apiVersion: v1
data:
  nodeID: c2hhcmUtMjkwNjVkNTFmNTliM2NhN2E3NWItODliMWJmYWEtMC1ub2Rl
  nodeKey: QVFEVXJEVnIxV29rSEJBQXJXcmlqSDVHRjNQdUNIKy85QmliVUE9PQ==
  provisionerID: c2hhcmUtMjkwNjVkNTFmNTliM2NhN2E3NWItODliMWJmYWEtMC1wcm92aXNpb25lcg==
  provisionerKey: QVFEVHJEVnJ3aDVlQXhBQUtmNFFPNkc0bkM2WWcyeWIxbWhTNGc9PQ==
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: StorageShare.storage.quartet.dev/operator-c8lg4/share-29065d51f59b3ca7a75b
  creationTimestamp: "2026-12-31T01:16:06Z"
  labels:
    app.kubernetes.io/managed-by: storage-provider
    quartet.dev/component: keys
    quartet.dev/owner: ef221fbf2f78143030aa
  name: share-29065d51f59b3ca7a75b
  namespace: operator-c8lg4
  ownerReferences:
  - apiVersion: storage.quartet.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: StorageShare
    name: share-29065d51f59b3ca7a75b
    uid: 69df7de6-5262-481b-bd19-00f7474c4b32
  resourceVersion: "310"
  uid: 65a6e6b3-69a9-48e4-94c6-407fbb7f2b12
type: Opaque
---
apiVersion: v1
data:
  nodeID: c2hhcmUtYTQ4NWQ3ODJhOTU4NmQ2Y2Y4OTQtODliMWJmYWEtMC1ub2Rl
  nodeKey: QVFEZHJEVnJMUUdRQXhBQWhMclhRMVJuMjc5Mi96R0Q0dUs3Wnc9PQ==
  provisionerID: c2hhcmUtYTQ4NWQ3ODJhOTU4NmQ2Y2Y4OTQtODliMWJmYWEtMC1wcm92aXNpb25lcg==
  provisionerKey: QVFEYXJEVnIvYURnTUJBQWdFcW1QREdNYTRFQ3VCTEFDUG1XWGc9PQ==
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: StorageShare.storage.quartet.dev/operator-c8lg4/share-a485d782a9586d6cf894
  creationTimestamp: "2026-12-31T01:16:14Z"
  labels:
    app.kubernetes.io/managed-by: storage-provider
    quartet.dev/component: keys
    quartet.dev/owner: 9cb5a5c0250e8eea3ead
  name: share-a485d782a9586d6cf894
  namespace: operator-c8lg4
  ownerReferences:
  - apiVersion: storage.quartet.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: StorageShare
    name: share-a485d782a9586d6cf894
    uid: 43382289-7dbe-48ae-8e1d-3051af776b3b
  resourceVersion: "334"
  uid: 4767fb97-95f0-4fbf-b36e-56e02eb94b0c
type: Opaque
---
apiVersion: v1
data:
  seed: RUcyV1laNklPQUUyNERGTFdONFJNS0JDS1pUQ0FKWUdIR09VRUFBSEhVN0xBWFZWRDJZVw==
  tickets.key: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQpNSUlHNHdJQkFBS0NBWUVBczU1U0tqQ1YwdHJGUUE0NTlNbmRRN2toWWYvS3FNY2F5OHlrOXM4Ui8wV2ExUG00ClM3Vi9oQURkTDArQStRSUpKQUMrRzhuWkoxOUhIVUVpaEk2WjNrMUljcDdlZEpWRnZrbE9tS29sd25STmdJaGwKY2tpbzV2dk1RVU5nL3J3OVgxZDhwNjVZSHBhNHM4Um5UWk5LLzdUREMzQThzWTZIQ21leXlDTzFHTDMvR1JVWQp4Q0drR0UrTnZtOFpMQVRNU0c1bnNCOGVlaHBPZ1Rjb3RCSDd0dVpTWVlhNGxnTWtHL1E4anFKWGltdXlyNGd5CmlWWldzTzVwN0VEMGd1cVMyWmxhS0JUOUowUTFidTN0a2UxandiR2tiaXlTUi8yYjFnRDNyc2g0YjhLL1FWdXAKUXNLRWFJVVoxMXhtTGtENWtxSmlTZnJvUTdiRDhwWm5YWktmcDFqUXR2SFFXQnFPYld6NFJVTVloU0d0eFVwUwp4ZjRveThNL3ptRGQwOFVyb1YrYlBJSUF4REdwUjRjRmRKS2c2L3RZd2twK3BENXFJanNGc2ozeCs2RHJXVS9VCjNzSWVDYTgyblA0NkxTemRXdklwY2ZhcEx3YnVrZ25BVVM2bmt6UDZXM0x1WFFuMHFsUDVXSzJISnpZY3F4NDYKcERucUNKSVQ1alI1TmtnREFnTUJBQUVDZ2dHQUZvazRDSkJ0VVRYMFVhNTNSR2lmYmxrb0FHMExqRlE1aWNzZgpWMzF3NWZVTVpzbW8xSXhDZDRRZTV2UzBCZDlrMk40NXByQTkrQWFvUnRvSlJBQndVSEtraUYwT2VYOTd4S2d3Cm5hUkdJSTVmRUZBTXRRNFF3d3BoL09qclNUVnRBeTFZTitHcFdnMG5GM0dvL3hRS201S2VkaXp3TUlibGJUOXkKMnZ3LzdkN0l4dWpkWVVqOGx3cnUzeThwUlZ0RXdPeGo3Z3U1ZmRzWEc4eVpPc2xCZjhLSXk0WmxCU0t0Rm5vZgpydld5R01LZEpMdVRPNlZZTXlnaFQyeHhsb3RxWGl1S0RRVm5CZXo0MzZ0RWs1L1NJSGo0a1ZpZmpDV3ZZOEVHClhweGJjRW5aZGxLSGtXZytkYUszem5rdzJ2cVpDaHlTU3NXb3FVNUVDMkh5T3RFWkNPcHdVdFp0SzJjR1oweEIKSldRWHo4T0VBa1FLM2syT2FXOVY5MWhURERTUlBVajhwZ2daUDcyMHQrc1YyS1c1d05kRGFRUTJka0lqdk9kMQorcEczdmRCcTZCK1o1N2w0bkUxa1lnWEY2M3V1bzdBSzY3Sm1rT1B3YTlOQ1dHMzYxazhNSERBdHZqSTFhMVl5CnBIS001RVFEVHdlT2xQYWNjNWppNlU2VnVFMGhBb0hCQU14UEE2bnB3aDMwVzVLRWV6NHB2TGcxVmN4OXROcmYKQmtsM0lqcVRCNjVNdVluWGMrSlNXendITUFueS9OZ0E0bmMxbkxXSWk1T2p5aHA3TTN4Z1hZQ1VaN1VVeFJNQwowbnJ5VmpuTkl6MnY0dURlV3ViWG9nSCtoR1JjM3BpajB0U3o1NDVaMGZiQjlPWFZLMm1DZElkekFQSkRtWGxJCnB6UmFzUTdNdGJYWXV5bTNTQVR1UnM0S2lCWEUrRjZucnU1SGJVbVVEYXFSdis1UURCN3plRHBYRWtJa0xBdnEKMzQyWmRXYUNScGx6UWtuTmFlNGd0dWxnR2hYd0JoaUxyUUtCd1FEaEVDSFd6L3pLVnVkZnFvZFRLN1ZPeThUVApOZCtQazdPdTBGWTd0Y1ZnaUpzOEw4eDZ6YnM4SlgycmdleU1leWtFbGNXNWp6QkM3dEd4WmJUcUdjVjR6MVNnCmhGV1BSRzFWNWhlRERzUGlsOUx1ZDBQNHlvNkthTTJqR3ZZVS9rN1NGTFRxS0xRUEErS3krdHRNQUFpbmxVbG0KUkpqZ1RkUGxSRk1Vc2N2cWlRYnl5VzNIcWp4c2V6RFBEZGFMUTN4bStycWhSREU2cDk0OVU3bmttRkZMV3NiSwpBeHRlSGE3ZEJVeHlNYStzdmUwc1RMSnU4OVpHZ1psd2FheVBtRzhDZ2NFQXBMK0dkY3BReFBUWnJzRnozQUd0CjgyRFd5ZW9JSDRJK1FKbDNtWUljYkhua0Yzb01NVkUxenFjQkh0UzQvTGxoNUx6dm5CYjZibGhpVFk1UlN4Y3QKN3RROCtIRkNKWDFlR3RRMW9iQ0FuV3FxYWFnRDV5ZTB0U1QydnpPQUw5ZlMxOEFtbGN4cUdpLzIraW8yTW9PRwowZjV6b2VmTzUxVWx0M3IyVWJmVFEwcjhTYnhJcitrd1lVOXV3eGN0TEs3TXljb0JINWJxbWtPallGbGVITXM1CmhOblhtRXd3MUg5V080bW1lTDNPamtpNkNHZEM1MG1zRlc1d09vWnRjL2VWQW9IQVE3cGhGSTNlbXQxd0gxL24KL1dWbjJHQ0Z5TEdycHo5aGtUZnMyMmNtRUpqTGJsOUwvNkN0dWJubWlaZzlvVURtNVJSVlBqUVM1L0dLZFFJUQpZV3FEL0lrWUJINE9hV0RFTGxkaHQvVFhpZmI2YVB6SEhiV0hFNnZhUmowMDFMaDY2OG1EYi92enc1ajl2YkswCkQ3anE0ZE9SRlErTG1lU1I0YXFmL2RoTGJ6YnhPbHJYaUlCNFVvVDMrVGRHMnYzaUQvTmYrbXZWREx1N3EyVG8KeWh2MFN1TDBjNUpmeUFEU3dIeDV0dHV3N0NEem9LTXNCeXVsemUzdVNOL2tLQXBOQW9IQUFnKzE1U2NWRlBVUwpPQ2QrVHFFV1Rna2FGaExtOXJYZ3lKQmNUTFgxUmNXeXlqcU9HeDI1R3FBWVFkTUEycWRGOFRVeTlKNGQzRklJCmdKQXhWeVpTRFFMVklMSUcwZFNaam0xWXJ5S1A5V3owWEpGVEI3SEtwZjZLNnZrTTV3S0ZESU5EMytBdXhnUksKUER5cUpaMkpmaXVMaktBUWRvS2lkd0REeDgwbjBtQW15aGd1UGZOdWZTR3RRWjdFYWF1SXQ2d3FTZ0tuNVp6VApVQmpFbW1VeUdxTDVOQXBIeG1vNllvcHZveDI2T004YW4vWk8vbzBRdWtpWXdLU1JqZDFLCi0tLS0tRU5EIFJTQSBQUklWQVRFIEtFWS0tLS0tCg==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJyRENDQVZLZ0F3SUJBZ0lVVWFZTU50dnpMaFBpWStXajFDZG9VS0kxSTJFd0NnWUlLb1pJemowRUF3SXcKUURFWk1CY0dBMVVFQXhNUWMzUnZjbUZuWlMxd2NtOTJhV1JsY2pFak1DRUdBMVVFQlJNYVRVZFVWRGRCV1VoRgpWazVaVFZoQ04xaEJRa3REVTBoT1QxTXdJQmNOTWpZeE1qTXhNREV3TlRVM1doZ1BNakV5TmpFeU1EY3dNVEUxCk5UZGFNQUF3V1RBVEJnY3Foa2pPUFFJQkJnZ3Foa2pPUFFNQkJ3TkNBQVR5TkJnTkt6WGhrMFZ2M3ViZzFXaDEKenJEUHN0SVpjSVhRbGhPWVQ2ZjV1WE1LV3U3aGdjTW44andXRHZGQVZ2OWd0RDRNdkJxSERHZFJ1V2F5b0dweApvMmd3WmpBT0JnTlZIUThCQWY4RUJBTUNCNEF3RXdZRFZSMGxCQXd3Q2dZSUt3WUJCUVVIQXdFd0h3WURWUjBqCkJCZ3dGb0FVZmMwS1R6L3d0WHZLNitmT3c0WVdaVG5ZYUswd0hnWURWUjBSQVFIL0JCUXdFb0lRYzNSdmNtRm4KWlMxd2NtOTJhV1JsY2pBS0JnZ3Foa2pPUFFRREFnTklBREJGQWlCekRCbXk5SnRSSHpoRUlmTlNZOGlWYmlVYwpjNStjMHpaQVRGMnlybldLSlFJaEFJR0hhMmlvTlNLWG0vdFZndWkwc2RXb244RTJ0aDdLQ1B3ejFOdFRPZXQwCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ1hXNXM1VmVvOEFHZitocDAKQk1ZaVdrNlpkYU1rUHlOemp1Tk1JcGUxamkyaFJBTkNBQVR5TkJnTkt6WGhrMFZ2M3ViZzFXaDF6ckRQc3RJWgpjSVhRbGhPWVQ2ZjV1WE1LV3U3aGdjTW44andXRHZGQVZ2OWd0RDRNdkJxSERHZFJ1V2F5b0dweAotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:15:58Z"
  name: storage-provider-keys
  namespace: operator-c8lg4
  resourceVersion: "249"
  uid: 44929de2-b9a9-45a5-b9e2-50529f72642d
type: Opaque
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: "2026-12-31T01:15:59Z"
  labels:
    app.kubernetes.io/managed-by: storage-provider
  name: consumer-5bd9f02ca2ddcfca
  namespace: operator-c8lg4
  ownerReferences:
  - apiVersion: storage.quartet.dev/v1alpha1
    kind: StorageConsumer
    name: shop
    uid: 5f9d97bd-29e7-4cbe-a165-4ee3be84e145
  resourceVersion: "332"
  uid: e9b3d23d-ae9c-42f5-a9bf-445647eaecd8
spec:
  holderIdentity: shop
  renewTime: "2026-12-31T01:16:14.247902Z"
