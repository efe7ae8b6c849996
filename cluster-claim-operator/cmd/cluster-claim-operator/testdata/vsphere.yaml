vsphere:
  vCenters:
    - {server: vcenter.test, thumbprint: abababababababababababababababababababab}
