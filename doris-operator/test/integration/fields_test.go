package integration_test

import (
	"maps"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// trials say, for each field of a group, what else the group needs and what to try, as "WITH | VALUE". A value may begin
// with "refused" or "fresh".
type trials map[string]string

const (
	bigger       = "{resources: {requests: {storage: 2Gi}}}"
	withLimit    = "limits: {cpu: 2} | "
	withInit     = "systemInitialization: {command: [a]} | "
	withNodePort = "service: {type: NodePort, LIST: [{targetPort: PORT, nodePort: FIXED}]} | "
)

var (
	placementFields = trials{
		"affinity":                  "{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}",
		"annotations":               "{a: b}",
		"claims":                    "[{name: gpu}]",
		"imagePullSecrets":          "[{name: pull}]",
		"limits":                    "{cpu: 2}",
		"requests":                  "{cpu: 1}",
		"nodeSelector":              "{disk: ssd}",
		"tolerations":               "[{operator: Exists}]",
		"priorityClassName":         "system-cluster-critical",
		"topologySpreadConstraints": "[{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]",
	}
	nodeFields = merged(placementFields, trials{
		"containerSecurityContext": "{runAsUser: 7}",
		"envVars":                  "[{name: A, value: b}]",
		"hostAliases":              "[{ip: 192.0.2.1, hostnames: [a]}]",
		"image":                    "other:1",
		"replicas":                 "2",
		"securityContext":          "{fsGroup: 7}",
		"serviceAccount":           "doris",
		"service.annotations":      "{a: b}",
		"service.type":             "NodePort",
	})
	startupFields = trials{
		"liveTimeout":                           "20",
		"startTimeout":                          "900",
		"readinessProbePolicy.failureThreshold": "9",
		"readinessProbePolicy.periodSeconds":    "9",
		"readinessProbePolicy.timeoutSeconds":   "9",
		"secrets[].mountPath":                   "secrets: [{secretName: files}] | /mnt/a",
		"secrets[].secretName":                  "secrets: [{secretName: files}] | other",
		"systemInitialization.args":             withInit + "[b]",
		"systemInitialization.claims":           withInit + "[{name: gpu}]",
		"systemInitialization.command":          withInit + "[b]",
		"systemInitialization.initImage":        withInit + "init:1",
		"systemInitialization.limits":           withInit + "{cpu: 1}",
		"systemInitialization.requests":         withInit + "{cpu: 1}",
	}
	backendFields = trials{
		"autoResolveLimitCPU":   withLimit + "true",
		"skipDefaultSystemInit": "true",
		"emptyDir":              "fresh true",
	}
	policyFields   = trials{"networkPolicy.clientsFrom": "[{podSelector: {}}]", "networkPolicy.disabled": "true"}
	frontendFields = trials{
		"emptyDir":       "persistentVolumes: null | fresh true",
		"guardResources": "{limits: {memory: 200Mi}}",
	}
	configMapFields = trials{
		"labels":                 "{a: b}",
		"configMaps[].mountPath": "configMaps: [{name: files}] | /mnt/a",
		"configMaps[].name":      "configMaps: [{name: files}] | other",
	}
)

func merged(all ...trials) trials {
	result := trials{}
	for _, some := range all {
		maps.Copy(result, some)
	}

	return result
}

// nodePortFields take two node ports, which begin with the given digits, that no other test has, since they share an API server.
func nodePortFields(list, port, nodePort string) trials {
	with := strings.NewReplacer("LIST", list, "PORT", port, "FIXED", nodePort+"0").Replace(withNodePort)
	return trials{
		"service." + list + "[].nodePort":   with + nodePort + "1",
		"service." + list + "[].targetPort": with + "1",
	}
}

// fieldSet is testkit.Fields.ByPath.
type fieldSet map[string]testkit.Field

// add puts in the trials of one group. Its frame is the spec around it, with %s for what a trial needs.
func (f fieldSet) add(prefix, frame string, all ...trials) {
	for path, trial := range merged(all...) {
		with, value, found := strings.Cut(trial, " | ")
		if !found {
			with = ""
			value = trial
		}

		value, refused := strings.CutPrefix(value, "refused ")
		value, fresh := strings.CutPrefix(value, "fresh ")
		f[prefix+path] = testkit.Field{
			With:    strings.Replace(frame, "%s", with, 1),
			Values:  []string{value},
			Refused: refused,
			Fresh:   fresh,
		}
	}
}

func referred() []client.Object {
	return []client.Object{
		secret("files", "a", "b"), secret("other", "a", "c"), configMap("files", "a", "b"), configMap("other", "a", "c"),
		secret("login", "username", "ops", "password", "one", "next", "two"), secret("login2", "password", "three"),
		configMap("conf", "fe.conf", "enable_fqdn_mode = true"), configMap("fdb", "cluster-file", "a:b@fdb:4501"), configMap("fdb2", "cluster-file", "a:b@fdb2:4501"),
	}
}

var loginFields = trials{
	"adminUser.name":                "adminUser: {name: ops, password: one} | ops2",
	"adminUser.password":            "adminUser: {name: ops, password: one} | two",
	"authSecret":                    "login",
	"rootPasswordSecretRef.key":     "rootPasswordSecretRef: {name: login} | next",
	"rootPasswordSecretRef.name":    "rootPasswordSecretRef: {name: login} | login2",
	"kerberosInfo.keytabPath":       "kerberosInfo: {keytabSecretName: files} | /mnt/keys",
	"kerberosInfo.keytabSecretName": "files",
	"kerberosInfo.krb5ConfigMap":    "files",
}

// Groups other than the FEs have no pods, which would only take time to restart.
func classicFields() testkit.Fields[*classic] {
	const (
		mounted = "configMapInfo: {configMaps: [{configMapName: files, mountPath: /mnt/a}]} | "
		volume  = "persistentVolumes: [{name: meta, mountPath: /opt/apache-doris/fe/doris-meta, " + claim + "}] | "
		shared  = "sharedPersistentVolumeClaims: [{persistentVolumeClaimName: a, mountPath: /mnt/a, supportComponents: [be]}] | "
		scaled  = "autoScalingPolicy: {maxReplicas: 3}, configMapInfo: {configMapName: cn} | "
	)

	group := merged(nodeFields, startupFields, trials{
		"podLabels":                                     "{a: b}",
		"service.loadBalancerIP":                        "service: {type: LoadBalancer} | 192.0.2.1",
		"configMapInfo.configMapName":                   "conf",
		"configMapInfo.resolveKey":                      "my.conf",
		"configMapInfo.configMaps[].configMapName":      mounted + "other",
		"configMapInfo.configMaps[].mountPath":          mounted + "/mnt/b",
		"feAddress.ServiceName":                         "other",
		"feAddress.endpoints.address":                   "[db-fe-internal]",
		"feAddress.endpoints.:address":                  "[db-fe-internal]",
		"feAddress.endpoints.port":                      "9031",
		"persistentVolumes[].annotations":               volume + "{a: b}",
		"persistentVolumes[].name":                      volume + "renamed",
		"persistentVolumes[].provisioner":               volume + "Operator",
		"persistentVolumes[].mountPath":                 volume + "fresh /opt/apache-doris/fe",
		"persistentVolumes[].persistentVolumeClaimSpec": volume + "fresh " + bigger,
	})

	fields := fieldSet{}
	fields.add("spec.", "{%s}", loginFields, trials{
		"enableRestartWhenConfigChange":                            "feSpec: {configMapInfo: {configMapName: conf}} | true",
		"sharedPersistentVolumeClaims[].mountPath":                 shared + "/mnt/b",
		"sharedPersistentVolumeClaims[].persistentVolumeClaimName": shared + "b",
		"sharedPersistentVolumeClaims[].supportComponents":         shared + "[cn]",
	})

	fields.add("spec.feSpec.", "{feSpec: {%s}}", group, nodePortFields("servicePorts", "9030", "3000"), trials{"electionNumber": "1"}, frontendFields)

	fields.add("spec.beSpec.", "{beSpec: {persistentVolumes: null, %s}}", group, backendFields, nodePortFields("servicePorts", "9050", "3001"), trials{
		"replicas":            "fresh 2",
		"enableFeAffinity":    "true",
		"enableWorkloadGroup": "true",
	})

	fields.add("spec.cnSpec.", "{cnSpec: {image: 'be:1', replicas: 0, %s}}", group, backendFields, nodePortFields("servicePorts", "9050", "3002"), trials{
		"replicas":                             "configMapInfo: {configMapName: cn} | 1",
		"autoScalingPolicy.maxReplicas":        scaled + "4",
		"autoScalingPolicy.minReplicas":        scaled + "2",
		"autoScalingPolicy.version":            scaled + "v1",
		"autoScalingPolicy.hpaPolicy.behavior": scaled + "{scaleDown: {stabilizationWindowSeconds: 9}}",
		"autoScalingPolicy.hpaPolicy.metrics":  scaled + "[{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 9}}}]",
	})

	fields.add("spec.brokerSpec.",
		"{brokerSpec: {image: 'broker:1', replicas: 0, %s}}",
		group, nodePortFields("servicePorts", "8000", "3003"), trials{"kickOffAffinityBe": "true"})

	return testkit.Fields[*classic]{
		Resource: cluster(1, 0),
		Objects:  append(referred(), configMap("cn", "be.conf", "be_node_role = computation")),
		ByPath:   fields,
	}
}

func disaggregatedFields() testkit.Fields[*disaggregatedCluster] {
	const (
		one     = "persistentVolumes: null, persistentVolume: {" + claim + "} | "
		several = "persistentVolumes: [{" + claim + "}] | "
		older   = "metaService: null, disMS: {name: meta}, instanceConfigMap: instance"
	)

	group := merged(nodeFields, startupFields, configMapFields, trials{
		"logNotStore":                                   several + "fresh true",
		"persistentVolume.annotations":                  one + "{a: b}",
		"persistentVolume.logNotStore":                  one + "fresh true",
		"persistentVolume.mountPaths":                   one + "[/mnt/a]",
		"persistentVolume.persistentVolumeClaimSpec":    one + "fresh " + bigger,
		"persistentVolume.provisioner":                  one + "operator",
		"persistentVolumes[].annotations":               several + "{a: b}",
		"persistentVolumes[].logNotStore":               several + "fresh true",
		"persistentVolumes[].mountPaths":                several + "fresh [/mnt/a]",
		"persistentVolumes[].persistentVolumeClaimSpec": several + "fresh " + bigger,
		"persistentVolumes[].provisioner":               several + "operator",
	})

	compute := merged(group, backendFields, trials{"persistentVolume.mountPaths": one + "fresh [/mnt/a]"})
	fields := fieldSet{}
	fields.add("spec.", "{%s}", loginFields, trials{
		"enableDecommission": older + " | true",
		"instanceConfigMap":  older + " | rotated",
		"disMS.name":         older + " | refused absent",
		"disMS.namespace":    older + " | refused absent",
	})

	fields.add("spec.feSpec.", "{feSpec: {%s}}", group, nodePortFields("portMaps", "9030", "3004"), trials{"electionNumber": "3", "noStoreLog": "true"}, frontendFields)

	fields.add("spec.metaService.", "{metaService: {%s}}", group, nodePortFields("portMaps", "5000", "3005"), policyFields, trials{
		"fdb.address":                          "a:b@fdb2:4501",
		"fdb.configMapNamespaceName.name":      "fdb: {address: null, configMapNamespaceName: {name: fdb}} | fdb2",
		"fdb.configMapNamespaceName.namespace": "fdb: {address: null, configMapNamespaceName: {name: fdb}} | refused absent",
	})

	fields.add("spec.computeGroups[].",
		"{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 0, %s}]}",
		compute, nodePortFields("portMaps", "9050", "3006"), trials{
			"uniqueId":            "b",
			"enableWorkloadGroup": "true",
		})

	fields.add("spec.computeClusters[].", "{"+older+", computeClusters: [{name: a, image: 'be:1', replicas: 0, %s}]}", compute, nodePortFields("portMaps", "9050", "3006"),
		trials{"name": "b", "clusterId": "fresh other", "noStoreLog": "true"})

	return testkit.Fields[*disaggregatedCluster]{
		Resource: cloud(),
		Objects:  append(referred(), registeredObjects()...),
		ByPath:   fields,
	}
}

func metaServiceFields() testkit.Fields[*metaService] {
	const volume = "persistentVolume: {" + claim + "} | "
	group := merged(nodeFields, configMapFields, trials{
		"service.loadBalancerIP":                     "service: {type: LoadBalancer} | 192.0.2.1",
		"persistentVolume.annotations":               volume + "{a: b}",
		"persistentVolume.persistentVolumeClaimSpec": volume + "fresh " + bigger,
	})

	fields := fieldSet{}
	fields.add("spec.", "{%s}", policyFields)
	fields.add("spec.ms.", "{ms: {%s}}", group, nodePortFields("portMaps", "5000", "3007"))
	fields.add("spec.recycler.",
		"{recycler: {image: 'ms:1', replicas: 0, %s}}", group, nodePortFields("portMaps", "5000", "3007"))

	fields.add("spec.fdb.", "{fdb: {%s}}", placementFields, trials{
		"image":                          "fdb:7.3.1",
		"sidecarImage":                   "sidecar:7.3.1-1",
		"labels":                         "{a: b}",
		"sidecarResources":               "{limits: {memory: 200Mi}}",
		"serviceAccount":                 "fdb",
		"volumeClaimTemplate.apiVersion": "v1",
		"volumeClaimTemplate.kind":       "PersistentVolumeClaim",
		"volumeClaimTemplate.metadata":   "{name: data}",
		"volumeClaimTemplate.spec":       bigger,
		"volumeClaimTemplate.status":     "{phase: Bound}",
	})

	return testkit.Fields[*metaService]{
		Resource: named[metaService]("{ms: {image: 'ms:1', replicas: 0}}"),
		Objects:  referred(),
		ByPath:   fields,
	}
}
