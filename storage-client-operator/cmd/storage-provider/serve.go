package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/server"
)

// grpcRunnable runs the gRPC server as part of the manager.
type grpcRunnable struct {
	mgr       manager.Manager
	options   *options
	listening atomic.Bool
}

func addGRPCServer(mgr manager.Manager, opts *options) error {
	runnable := &grpcRunnable{mgr: mgr, options: opts}

	if err := mgr.AddReadyzCheck("grpc", runnable.checkReady); err != nil {
		return err
	}

	return mgr.Add(runnable)
}

// NeedLeaderElection implements manager.LeaderElectionRunnable. Every replica serves, whether it leads or not.
func (*grpcRunnable) NeedLeaderElection() bool {
	return false
}

// Start implements manager.Runnable.
func (r *grpcRunnable) Start(ctx context.Context) error {
	providerKeys, err := keys.Ensure(ctx, r.mgr.GetAPIReader(), r.mgr.GetClient(), r.options.namespace)
	if err != nil {
		return err
	}

	listener, err := net.Listen("tcp", r.options.bindAddress)
	if err != nil {
		return fmt.Errorf("--grpc-bind-address: %w", err)
	}

	r.listening.Store(true)

	grpcServer := &server.Server{
		Offer:     r.options.offer,
		Namespace: r.options.namespace,
		Keys:      providerKeys,
		Client:    r.mgr.GetClient(),
		Live:      r.mgr.GetAPIReader(),
	}

	return grpcServer.Serve(ctx, listener)
}

func (r *grpcRunnable) checkReady(*http.Request) error {
	if !r.listening.Load() {
		return errors.New("the gRPC server is not listening yet")
	}

	return nil
}
