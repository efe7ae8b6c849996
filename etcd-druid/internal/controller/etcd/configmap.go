package etcd

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// renderConfigMap holds the settings for pods that start from now on. A pod copies them once, so a
// change reaches running members only through a rollout.
func renderConfigMap(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design
	etcdConfig, agentConfig := d.configFiles()

	return []runtime.ApplyConfiguration{
		corev1ac.ConfigMap(d.configMap(), d.Namespace).
			WithLabels(d.childLabels(d.configMap(), "etcd-configmap")).
			WithData(map[string]string{
				member.EtcdConfigFile:  string(etcdConfig),
				member.AgentConfigFile: string(agentConfig),
			}),
	}, nil
}

func (d design) configFiles() (etcdConfig, agentConfig []byte) {
	return mustYAML(d.etcdConfig()), mustYAML(d.agentConfig())
}

func (d design) etcdConfig() map[string]any {
	server := d.Spec.Etcd
	config := map[string]any{
		"quota-backend-bytes":         server.Quota.Value(),
		"snapshot-count":              server.SnapshotCount,
		"metrics":                     server.Metrics,
		"enable-grpc-gateway":         server.EnableGRPCGateway,
		"backend-bbolt-freelist-type": server.BackendBboltFreelistType,
		"auto-compaction-mode":        d.Spec.Common.AutoCompactionMode,
		"auto-compaction-retention":   d.Spec.Common.AutoCompactionRetention,
	}

	if d.clientSecurity() != nil {
		config["client-transport-security"] = transportSecurity(clientTLS)
	}

	if tls := d.peerSecurity(); tls != nil {
		security := transportSecurity(peerTLS)
		if *tls.SkipClientSANVerification {
			security["skip-client-san-verification"] = true
		}

		config["peer-transport-security"] = security
	}

	return config
}

func transportSecurity(volumes tlsVolumes) map[string]any {
	return map[string]any{
		"cert-file":        tlsFile(volumes.server, corev1.TLSCertKey),
		"key-file":         tlsFile(volumes.server, corev1.TLSPrivateKeyKey),
		"trusted-ca-file":  tlsFile(volumes.ca, caFile),
		"client-cert-auth": true,
	}
}

func (d design) agentConfig() member.Config {
	server := d.Spec.Etcd
	config := member.Config{
		NamePrefix: ptr.Deref(d.Spec.MemberNamePrefix, ""),
		Domain:     d.peerService() + "." + d.Namespace + ".svc",
		Client:     member.Listener{Port: *server.ClientPort, TLS: d.clientSecurity() != nil},
		Peer:       member.Listener{Port: *server.ServerPort, TLS: d.peerSecurity() != nil},
		ReportPort: *server.WrapperPort,
		Backup:     d.backupConfig(),

		KeepVersion: d.Defaults.KeepVersion,
		ProvePeers:  d.Defaults.Handover != noHandover,
	}

	if extra := server.AdditionalAdvertisedURLs; extra != nil {
		advertise(&config.Client, extra.ClientURLs)
		advertise(&config.Peer, extra.PeerURLs)
	}

	for _, extra := range server.AdditionalAdvertisePeerURLs {
		addURLs(&config.Peer, extra.MemberName, extra.URLs)
	}

	if tls := d.clientSecurity(); tls != nil {
		own := clientTLS.server
		if tls.ClientTLSSecretRef.Name != "" {
			own = clientTLS.client
		}

		config.Credentials = &member.CredentialFiles{
			CA:         tlsFile(clientTLS.ca, caFile),
			ServerCert: tlsFile(clientTLS.server, corev1.TLSCertKey),
			Cert:       tlsFile(own, corev1.TLSCertKey),
			Key:        tlsFile(own, corev1.TLSPrivateKeyKey),
		}
	}

	return config
}

func advertise(listener *member.Listener, extra *v1alpha1.AdvertisedURLs) {
	if extra == nil {
		return
	}

	listener.OnlyExtra = ptr.Deref(extra.OverrideDefaultURL, false)
	for _, entry := range extra.Members {
		addURLs(listener, entry.Name, entry.URLs)
	}
}

func addURLs(listener *member.Listener, name string, urls []string) {
	if listener.ExtraURLs == nil {
		listener.ExtraURLs = map[string][]string{}
	}

	listener.ExtraURLs[name] = slices.Concat(listener.ExtraURLs[name], urls)
}

func mustYAML(value any) []byte {
	data, err := yaml.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a configuration holds only plain data: %v", err))
	}

	return data
}
