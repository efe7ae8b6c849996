# The image of every container of the drivers on kind, apart from csi-provisioner's. The base is ceph-csi's own
# image, or else one with Ceph's commands, and then bin/ also has the program that is to be cephcsi.
ARG BASE
FROM ${BASE}
USER 0:0
COPY bin/ /usr/local/bin/
ENTRYPOINT ["/usr/local/bin/entrypoint"]
