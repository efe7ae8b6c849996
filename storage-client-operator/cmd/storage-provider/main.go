// Command storage-provider hands isolated parts of a Ceph cluster to other Kubernetes clusters.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/server"
)

var version = "dev"

const restBetweenMeasurements = 10 * time.Second

func main() { cli.Main(operator(ceph.Throttle(ceph.Commands{}, restBetweenMeasurements))) }

type settings struct {
	server.Offer
	address, namespace string
}

func operator(cluster ceph.Cluster) cli.Operator {
	var given settings
	return cli.Operator{
		Name:        share.Operator,
		Version:     version,
		Summary:     "Hand isolated parts of a Ceph cluster to other clusters",
		CRDs:        crds.FS,
		AddToScheme: storage.AddToScheme,
		Flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&given.address, "grpc-bind-address", ":50051", "where clients call")
			flags.StringSliceVar(&given.BlockPools, "block-pools", nil,
				"the RBD pools on offer; the first is the default")
			flags.StringVar(&given.FileSystem, "file-system", "", "the CephFS file system on offer")
			flags.StringSliceVar(&given.DataPools, "data-pools", nil,
				"that file system's data pools on offer; the first is the default")
		},
		Commands: []cli.Subcommand{ticketCommand(), purgeCommand(), newKeysCommand()},
		Load:     func() (cli.Setup, error) { return given.load(cluster) },
	}
}

func (s *settings) load(cluster ceph.Cluster) (cli.Setup, error) {
	if (s.FileSystem == "") != (len(s.DataPools) == 0) {
		return cli.Setup{}, errors.New("give --file-system and --data-pools together")
	}

	if err := ceph.CheckNames(slices.Concat(s.BlockPools, s.DataPools, []string{cmp.Or(s.FileSystem, "none")})...); err != nil {
		return cli.Setup{}, fmt.Errorf("--block-pools, --file-system or --data-pools: %w", err)
	}

	consumers := consumer.Define(cluster)
	shares := share.Define(cluster)

	return cli.Setup{
		Kinds: []component.Blueprint{consumers, shares},
		Configure: func(process *cli.Settings) {
			namespaces := slices.Collect(maps.Keys(process.Manager.Cache.DefaultNamespaces))
			if len(namespaces) == 1 {
				s.namespace = namespaces[0]
			}
		},
		Register: func(mgr manager.Manager) error {
			if s.namespace == "" {
				return errors.New("give one --namespace, where the provider keeps its keys and its resources")
			}

			return errors.Join(consumers.Register(mgr, "storageconsumer"), shares.Register(mgr, "storageshare"), s.serve(mgr))
		},
	}, nil
}

// everyReplica runs whether or not it leads.
type everyReplica struct{ manager.RunnableFunc }

func (everyReplica) NeedLeaderElection() bool { return false }

func (s *settings) serve(mgr manager.Manager) error {
	var listening atomic.Bool
	return errors.Join(mgr.AddReadyzCheck("grpc", func(*http.Request) error {
		if !listening.Load() {
			return errors.New("it does not take calls yet")
		}

		return nil
	}), mgr.Add(everyReplica{func(ctx context.Context) error {
		own, err := keys.Ensure(ctx, mgr.GetAPIReader(), mgr.GetClient(), s.namespace)
		if err != nil {
			return err
		}

		listener, err := net.Listen("tcp", s.address)
		if err != nil {
			return fmt.Errorf("--grpc-bind-address: %w", err)
		}

		listening.Store(true)

		return (&server.Server{
			Offer:     s.Offer,
			Namespace: s.namespace,
			Keys:      own,
			Client:    mgr.GetClient(),
			Live:      mgr.GetAPIReader(),
		}).Serve(ctx, listener)
	}}))
}
