package main

import (
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/copytask"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdbackup"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdcluster"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/opstask"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// kinds returns the definitions from which the cache and the commands render, plan and status are set up.
func kinds(settings config.ControllerConfiguration, defaultImages images.Defaults) []component.Blueprint {
	return []component.Blueprint{
		etcd.Define(settings, defaultImages, quorum.NewNetwork()),
		opstask.Define(settings.EtcdOpsTask),
		copytask.Define(settings, defaultImages.Agent),
		etcdcluster.Define(),
		etcdbackup.Define(settings, defaultImages.Agent),
	}
}

func registerControllers(
	mgr manager.Manager, configuration config.OperatorConfiguration, defaultImages images.Defaults,
) error {
	for _, setting := range configuration.Unsupported() {
		mgr.GetLogger().Info("A setting of the configuration file has no effect", "setting", setting)
	}

	settings := configuration.Controllers

	etcds, err := etcd.NewReconciler(mgr, settings)
	if err != nil {
		return err
	}

	if settings.EtcdCopyBackupsTask.Enabled {
		if err := copytask.Define(settings, defaultImages.Agent).Register(mgr, copytask.ControllerName); err != nil {
			return err
		}
	}

	if err := etcds.RegisterWithManager(mgr, etcd.ControllerName); err != nil {
		return err
	}

	if err := opstask.Define(settings.EtcdOpsTask).Register(mgr, opstask.ControllerName); err != nil {
		return err
	}

	clusters := &etcdcluster.EtcdClusterReconciler{}
	if err := clusters.SetupWithManager(mgr); err != nil {
		return err
	}

	backups := &etcdbackup.EtcdBackupReconciler{Settings: settings, AgentImage: defaultImages.Agent}

	return backups.SetupWithManager(mgr)
}
