package main

import (
	"context"
	"fmt"
	"os/exec"
	"path"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// nodeServer follows 3.17's cephfs/nodeserver.go.
type nodeServer struct {
	csi.UnimplementedNodeServer
	driver
}

func (n nodeServer) NodeStageVolume(
	ctx context.Context, request *csi.NodeStageVolumeRequest,
) (*csi.NodeStageVolumeResponse, error) {
	// cephfs/mounter/volumemounter.go takes the kernel unless the class says otherwise, and never falls back.
	if n.kind != "cephfs" || request.GetVolumeContext()["mounter"] != "fuse" {
		return nil, status.Error(codes.Unimplemented, "the stand-in does not use the kernel's Ceph modules")
	}

	s, found, err := n.open(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	root, snapshot, err := directoryOf(ctx, s, found)
	if err != nil {
		return nil, err
	}

	if err := metadata(ctx, s, found, "set", userKey(s, found, n.nodeID), s.user); err != nil {
		return nil, err
	}

	// cephfs/mounter/fuse.go
	target := request.GetStagingTargetPath()
	if err := s.run(ctx, "ceph-fuse", target, "-r", root, "--client_mds_namespace="+s.fileSystem); err != nil {
		return nil, err
	}

	if snapshot != "" {
		err = runOnNode(ctx, "mount", "-o", "bind,ro", path.Join(target, snapshot), target)
	}

	return &csi.NodeStageVolumeResponse{}, err
}

func (nodeServer) NodeUnstageVolume(
	ctx context.Context, request *csi.NodeUnstageVolumeRequest,
) (*csi.NodeUnstageVolumeResponse, error) {
	return &csi.NodeUnstageVolumeResponse{}, runOnNode(ctx, "umount", "--all-targets", request.GetStagingTargetPath())
}

func runOnNode(ctx context.Context, program string, args ...string) error {
	if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}

	return nil
}
