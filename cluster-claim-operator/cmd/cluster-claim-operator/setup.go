package main

import (
	"context"
	"net"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clusterclaim"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/owneraccess"
	policycontroller "github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/updateclaim"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/webhook"
	"github.com/quartet-operators/quartet/shared/cli"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/webhooks"
)

// startUpTimeout bounds each call to the API server before the manager has started.
const startUpTimeout = time.Minute

// server starts the controllers and the webhook.
type server struct {
	config config.Config

	// key is read once, so that the webhook and the controllers have the same one. Use sealKey.
	key         seal.Key
	keyIsLoaded bool
}

func newSetup(settings config.Config) cli.Setup {
	s := &server{config: settings}

	return cli.Setup{
		Kinds:    previewKinds(settings),
		Register: s.registerControllers,
		Webhooks: s.webhookHandlers,
	}
}

// previewKinds returns the kinds for the commands render, plan and status. Those run as a user, who cannot read the
// seal key, and they call no claimed cluster.
func previewKinds(settings config.Config) []component.Blueprint {
	var noKey seal.Key

	claimOperator := claims.NewOperator(settings, noKey)
	managers := clustermanager.Define(settings, noKey, nil)

	return []component.Blueprint{
		clusterclaim.WithClusterPreview(clusterclaim.Define(claimOperator), managers),
		updateclaim.Define(claimOperator),
		managers,
		policycontroller.Define(),
	}
}

func (s *server) registerControllers(mgr manager.Manager) error {
	key, err := s.sealKey(mgr)
	if err != nil {
		return err
	}

	claimOperator := claims.NewOperator(s.config, key)

	if err := clusterclaim.Define(claimOperator).Register(mgr, "clusterclaim"); err != nil {
		return err
	}

	if err := updateclaim.Define(claimOperator).Register(mgr, "clusterupdateclaim"); err != nil {
		return err
	}

	clusters := addons.NewClient(net.DefaultResolver)
	if err := clustermanager.Define(s.config, key, clusters).Register(mgr, "clustermanager"); err != nil {
		return err
	}

	if err := policycontroller.Define().Register(mgr, "clusterclaimpolicy"); err != nil {
		return err
	}

	signer := &owneraccess.Signer{
		Client:          mgr.GetClient(),
		Live:            mgr.GetAPIReader(),
		Key:             key,
		ReadCredentials: clustermanager.ReadCredentials,
	}
	if err := signer.SetupWithManager(mgr); err != nil {
		return err
	}

	return mgr.Add(seal.Keeper{
		Key:       key,
		Live:      mgr.GetAPIReader(),
		Writer:    mgr.GetClient(),
		Namespace: s.config.Namespace,
	})
}

// webhookHandlers admits every claim, whichever release manages it, since an approval must not depend on a label.
func (s *server) webhookHandlers(mgr manager.Manager, _ func(metav1.Object) bool) (webhooks.Handlers, error) {
	key, err := s.sealKey(mgr)
	if err != nil {
		return webhooks.Handlers{}, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), startUpTimeout)
	defer cancel()

	hook, err := webhook.New(ctx, s.config, key, mgr.GetAPIReader(), mgr.GetClient())
	if err != nil {
		return webhooks.Handlers{}, err
	}

	return hook.Handlers(), nil
}

func (s *server) sealKey(mgr manager.Manager) (seal.Key, error) {
	if s.keyIsLoaded {
		return s.key, nil
	}

	ctx, cancel := context.WithTimeout(context.Background(), startUpTimeout)
	defer cancel()

	key, err := seal.LoadKey(ctx, mgr.GetAPIReader(), mgr.GetClient(), s.config.Namespace)
	if err != nil {
		return nil, err
	}

	s.key = key
	s.keyIsLoaded = true

	return key, nil
}
