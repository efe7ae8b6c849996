package integration_test

import (
	"fmt"
	"maps"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// The kit's search EveryField sets each field of each CRD, and checks that this has an effect or is reported as
// unsupported. This file gives it a value to try for each field.

// trial says how to try one field. See testkit.Field.
type trial struct {
	// with is YAML for the other fields that the field's group needs, without the braces around them.
	with  string
	value string
	// fresh is for a field that cannot be changed, so that the value needs a new resource.
	fresh bool
	// refused is for a value that the operator must refuse.
	refused bool
}

// trials are keyed by the field's path within its group.
type trials map[string]trial

// merge combines sets of trials. For a field that several of them have, the last one wins.
func merge(sets ...trials) trials {
	merged := trials{}
	for _, set := range sets {
		maps.Copy(merged, set)
	}

	return merged
}

// fieldsByPath is testkit.Fields.ByPath.
type fieldsByPath map[string]testkit.Field

// addGroup adds the trials for the fields below a path. The frame is a spec with the group in it, in which %s stands
// for a trial's with.
func (f fieldsByPath) addGroup(groupPath, frame string, sets ...trials) {
	for path, trial := range merge(sets...) {
		f[groupPath+"."+path] = testkit.Field{
			With:    strings.Replace(frame, "%s", trial.with, 1),
			Values:  []string{trial.value},
			Refused: trial.refused,
			Fresh:   trial.fresh,
		}
	}
}

// referencedObjects are all the ConfigMaps and Secrets that the shared trials name.
func referencedObjects() []client.Object {
	return []client.Object{
		secret("files", data{"a": "b"}),
		secret("other", data{"a": "c"}),
		configMap("files", data{"a": "b"}),
		configMap("other", data{"a": "c"}),
		secret("login", data{"username": "ops", "password": "one", "next": "two"}),
		secret("login2", data{"password": "three"}),
		configMap("conf", data{"fe.conf": "enable_fqdn_mode = true"}),
		configMap("fdb", data{"cluster-file": "a:b@fdb:4501"}),
		configMap("fdb2", data{"cluster-file": "a:b@fdb2:4501"}),
	}
}

const (
	withInitContainer = "systemInitialization: {command: [a]}"
	withSecret        = "secrets: [{secretName: files}]"
	withConfigMap     = "configMaps: [{name: files}]"
	withAdminUser     = "adminUser: {name: ops, password: one}"
	withRootPassword  = "rootPasswordSecretRef: {name: login}"
	withLoadBalancer  = "service: {type: LoadBalancer}"
)

var placementTrials = trials{
	"affinity": {
		value: "{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}",
	},
	"annotations":               {value: "{a: b}"},
	"claims":                    {value: "[{name: gpu}]"},
	"imagePullSecrets":          {value: "[{name: pull}]"},
	"limits":                    {value: "{cpu: 2}"},
	"requests":                  {value: "{cpu: 1}"},
	"nodeSelector":              {value: "{disk: ssd}"},
	"tolerations":               {value: "[{operator: Exists}]"},
	"priorityClassName":         {value: "system-cluster-critical"},
	"topologySpreadConstraints": {value: "[{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]"},
}

var nodeTrials = merge(placementTrials, trials{
	"containerSecurityContext": {value: "{runAsUser: 7}"},
	"envVars":                  {value: "[{name: A, value: b}]"},
	"hostAliases":              {value: "[{ip: 192.0.2.1, hostnames: [a]}]"},
	"image":                    {value: "other:1"},
	"replicas":                 {value: "2"},
	"securityContext":          {value: "{fsGroup: 7}"},
	"serviceAccount":           {value: "doris"},
	"service.annotations":      {value: "{a: b}"},
	"service.type":             {value: "NodePort"},
})

var startupTrials = trials{
	"liveTimeout":                           {value: "20"},
	"startTimeout":                          {value: "900"},
	"readinessProbePolicy.failureThreshold": {value: "9"},
	"readinessProbePolicy.periodSeconds":    {value: "9"},
	"readinessProbePolicy.timeoutSeconds":   {value: "9"},
	"secrets[].mountPath":                   {with: withSecret, value: "/mnt/a"},
	"secrets[].secretName":                  {with: withSecret, value: "other"},
	"systemInitialization.args":             {with: withInitContainer, value: "[b]"},
	"systemInitialization.claims":           {with: withInitContainer, value: "[{name: gpu}]"},
	"systemInitialization.command":          {with: withInitContainer, value: "[b]"},
	"systemInitialization.initImage":        {with: withInitContainer, value: "init:1"},
	"systemInitialization.limits":           {with: withInitContainer, value: "{cpu: 1}"},
	"systemInitialization.requests":         {with: withInitContainer, value: "{cpu: 1}"},
}

var frontendTrials = trials{
	"emptyDir":       {with: "persistentVolumes: null", value: "true", fresh: true},
	"guardResources": {value: "{limits: {memory: 200Mi}}"},
}

var backendTrials = trials{
	"autoResolveLimitCPU":   {with: "limits: {cpu: 2}", value: "true"},
	"skipDefaultSystemInit": {value: "true"},
	"emptyDir":              {value: "true", fresh: true},
}

var networkPolicyTrials = trials{
	"networkPolicy.clientsFrom": {value: "[{podSelector: {}}]"},
	"networkPolicy.disabled":    {value: "true"},
}

// labelAndConfigMapTrials are for the groups of both disaggregated kinds.
var labelAndConfigMapTrials = trials{
	"labels":                 {value: "{a: b}"},
	"configMaps[].mountPath": {with: withConfigMap, value: "/mnt/a"},
	"configMaps[].name":      {with: withConfigMap, value: "other"},
}

var loginTrials = trials{
	"adminUser.name":                {with: withAdminUser, value: "ops2"},
	"adminUser.password":            {with: withAdminUser, value: "two"},
	"authSecret":                    {value: "login"},
	"rootPasswordSecretRef.key":     {with: withRootPassword, value: "next"},
	"rootPasswordSecretRef.name":    {with: withRootPassword, value: "login2"},
	"kerberosInfo.keytabPath":       {with: "kerberosInfo: {keytabSecretName: files}", value: "/mnt/keys"},
	"kerberosInfo.keytabSecretName": {value: "files"},
	"kerberosInfo.krb5ConfigMap":    {value: "files"},
}

// The main port of each role.
const (
	frontendPort    = 9030
	backendPort     = 9050
	brokerPort      = 8000
	metaServicePort = 5000
)

// nodePortTrials use nodePort and the port after it. The tests share an API server, so no other test may use those.
func nodePortTrials(listField string, targetPort, nodePort int) trials {
	with := fmt.Sprintf("service: {type: NodePort, %s: [{targetPort: %d, nodePort: %d}]}",
		listField, targetPort, nodePort)

	return trials{
		"service." + listField + "[].nodePort":   {with: with, value: fmt.Sprint(nodePort + 1)},
		"service." + listField + "[].targetPort": {with: with, value: "1"},
	}
}

// classicFields gives only the FEs a pod. Pods of the other groups would only take time to restart.
func classicFields() testkit.Fields[*dorisCluster] {
	const (
		withMount       = "configMapInfo: {configMaps: [{configMapName: files, mountPath: /mnt/a}]}"
		withComputeOnly = "configMapInfo: {configMapName: cn}"
		withAutoscaler  = "autoScalingPolicy: {maxReplicas: 3}, " + withComputeOnly

		withVolume = "persistentVolumes: " +
			"[{name: meta, mountPath: /opt/apache-doris/fe/doris-meta, " + claimSpec + "}]"
		withSharedClaim = "sharedPersistentVolumeClaims: " +
			"[{persistentVolumeClaimName: a, mountPath: /mnt/a, supportComponents: [be]}]"
	)

	groupTrials := merge(nodeTrials, startupTrials, trials{
		"podLabels":                                {value: "{a: b}"},
		"service.loadBalancerIP":                   {with: withLoadBalancer, value: "192.0.2.1"},
		"configMapInfo.configMapName":              {value: "conf"},
		"configMapInfo.resolveKey":                 {value: "my.conf"},
		"configMapInfo.configMaps[].configMapName": {with: withMount, value: "other"},
		"configMapInfo.configMaps[].mountPath":     {with: withMount, value: "/mnt/b"},
		"feAddress.ServiceName":                    {value: "other"},
		"feAddress.endpoints.address":              {value: "[db-fe-internal]"},
		"feAddress.endpoints.:address":             {value: "[db-fe-internal]"},
		"feAddress.endpoints.port":                 {value: "9031"},

		"persistentVolumes[].annotations":               {with: withVolume, value: "{a: b}"},
		"persistentVolumes[].name":                      {with: withVolume, value: "renamed"},
		"persistentVolumes[].provisioner":               {with: withVolume, value: "Operator"},
		"persistentVolumes[].mountPath":                 {with: withVolume, value: "/opt/apache-doris/fe", fresh: true},
		"persistentVolumes[].persistentVolumeClaimSpec": {with: withVolume, value: largerClaim, fresh: true},
	})

	fields := fieldsByPath{}

	fields.addGroup("spec", "{%s}", loginTrials, trials{
		"enableRestartWhenConfigChange": {with: "feSpec: {configMapInfo: {configMapName: conf}}", value: "true"},

		"sharedPersistentVolumeClaims[].mountPath":                 {with: withSharedClaim, value: "/mnt/b"},
		"sharedPersistentVolumeClaims[].persistentVolumeClaimName": {with: withSharedClaim, value: "b"},
		"sharedPersistentVolumeClaims[].supportComponents":         {with: withSharedClaim, value: "[cn]"},
	})

	fields.addGroup("spec.feSpec", "{feSpec: {%s}}",
		groupTrials,
		frontendTrials,
		nodePortTrials("servicePorts", frontendPort, 30000),
		trials{"electionNumber": {value: "1"}},
	)

	fields.addGroup("spec.beSpec", "{beSpec: {persistentVolumes: null, %s}}",
		groupTrials,
		backendTrials,
		nodePortTrials("servicePorts", backendPort, 30010),
		trials{
			"replicas":            {value: "2", fresh: true},
			"enableFeAffinity":    {value: "true"},
			"enableWorkloadGroup": {value: "true"},
		},
	)

	fields.addGroup("spec.cnSpec", "{cnSpec: {image: 'be:1', replicas: 0, %s}}",
		groupTrials,
		backendTrials,
		nodePortTrials("servicePorts", backendPort, 30020),
		trials{
			"replicas":                      {with: withComputeOnly, value: "1"},
			"autoScalingPolicy.maxReplicas": {with: withAutoscaler, value: "4"},
			"autoScalingPolicy.minReplicas": {with: withAutoscaler, value: "2"},
			"autoScalingPolicy.version":     {with: withAutoscaler, value: "v1"},
			"autoScalingPolicy.hpaPolicy.behavior": {
				with:  withAutoscaler,
				value: "{scaleDown: {stabilizationWindowSeconds: 9}}",
			},
			"autoScalingPolicy.hpaPolicy.metrics": {
				with:  withAutoscaler,
				value: "[{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 9}}}]",
			},
		},
	)

	fields.addGroup("spec.brokerSpec", "{brokerSpec: {image: 'broker:1', replicas: 0, %s}}",
		groupTrials,
		nodePortTrials("servicePorts", brokerPort, 30030),
		trials{"kickOffAffinityBe": {value: "true"}},
	)

	return testkit.Fields[*dorisCluster]{
		Resource: newCluster(replicas{fe: 1}),
		Objects:  append(referencedObjects(), computeOnlyConfigMap()),
		ByPath:   fields,
	}
}

func disaggregatedFields() testkit.Fields[*disaggregatedCluster] {
	const (
		withOneTemplate  = "persistentVolumes: null, persistentVolume: {" + claimSpec + "}"
		withVolumeList   = "persistentVolumes: [{" + claimSpec + "}]"
		withDisMS        = "metaService: null, disMS: {name: meta}, instanceConfigMap: instance"
		withFDBConfigMap = "fdb: {address: null, configMapNamespaceName: {name: fdb}}"
	)

	groupTrials := merge(nodeTrials, startupTrials, labelAndConfigMapTrials, trials{
		"logNotStore": {with: withVolumeList, value: "true", fresh: true},

		"persistentVolume.annotations":               {with: withOneTemplate, value: "{a: b}"},
		"persistentVolume.logNotStore":               {with: withOneTemplate, value: "true", fresh: true},
		"persistentVolume.mountPaths":                {with: withOneTemplate, value: "[/mnt/a]"},
		"persistentVolume.persistentVolumeClaimSpec": {with: withOneTemplate, value: largerClaim, fresh: true},
		"persistentVolume.provisioner":               {with: withOneTemplate, value: "operator"},

		"persistentVolumes[].annotations":               {with: withVolumeList, value: "{a: b}"},
		"persistentVolumes[].logNotStore":               {with: withVolumeList, value: "true", fresh: true},
		"persistentVolumes[].mountPaths":                {with: withVolumeList, value: "[/mnt/a]", fresh: true},
		"persistentVolumes[].persistentVolumeClaimSpec": {with: withVolumeList, value: largerClaim, fresh: true},
		"persistentVolumes[].provisioner":               {with: withVolumeList, value: "operator"},
	})

	computeTrials := merge(groupTrials, backendTrials, trials{
		"persistentVolume.mountPaths": {with: withOneTemplate, value: "[/mnt/a]", fresh: true},
	})

	fields := fieldsByPath{}

	fields.addGroup("spec", "{%s}", loginTrials, trials{
		"enableDecommission": {with: withDisMS, value: "true"},
		"instanceConfigMap":  {with: withDisMS, value: "rotated"},
		"disMS.name":         {with: withDisMS, value: "absent", refused: true},
		"disMS.namespace":    {with: withDisMS, value: "absent", refused: true},
	})

	fields.addGroup("spec.feSpec", "{feSpec: {%s}}",
		groupTrials,
		frontendTrials,
		nodePortTrials("portMaps", frontendPort, 30040),
		trials{
			"electionNumber": {value: "3"},
			"noStoreLog":     {value: "true"},
		},
	)

	fields.addGroup("spec.metaService", "{metaService: {%s}}",
		groupTrials,
		networkPolicyTrials,
		nodePortTrials("portMaps", metaServicePort, 30050),
		trials{
			"fdb.address":                          {value: "a:b@fdb2:4501"},
			"fdb.configMapNamespaceName.name":      {with: withFDBConfigMap, value: "fdb2"},
			"fdb.configMapNamespaceName.namespace": {with: withFDBConfigMap, value: "absent", refused: true},
		},
	)

	fields.addGroup("spec.computeGroups[]", "{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 0, %s}]}",
		computeTrials,
		nodePortTrials("portMaps", backendPort, 30060),
		trials{
			"uniqueId":            {value: "b"},
			"enableWorkloadGroup": {value: "true"},
		},
	)

	fields.addGroup("spec.computeClusters[]",
		"{"+withDisMS+", computeClusters: [{name: a, image: 'be:1', replicas: 0, %s}]}",
		computeTrials,
		nodePortTrials("portMaps", backendPort, 30060),
		trials{
			"name":       {value: "b"},
			"clusterId":  {value: "other", fresh: true},
			"noStoreLog": {value: "true"},
		},
	)

	return testkit.Fields[*disaggregatedCluster]{
		Resource: newCloudCluster(),
		Objects:  append(referencedObjects(), registeredObjects()...),
		ByPath:   fields,
	}
}

func metaServiceFields() testkit.Fields[*metaService] {
	const withVolume = "persistentVolume: {" + claimSpec + "}"

	groupTrials := merge(nodeTrials, labelAndConfigMapTrials, nodePortTrials("portMaps", metaServicePort, 30070), trials{
		"service.loadBalancerIP":                     {with: withLoadBalancer, value: "192.0.2.1"},
		"persistentVolume.annotations":               {with: withVolume, value: "{a: b}"},
		"persistentVolume.persistentVolumeClaimSpec": {with: withVolume, value: largerClaim, fresh: true},
	})

	fields := fieldsByPath{}
	fields.addGroup("spec", "{%s}", networkPolicyTrials)
	fields.addGroup("spec.ms", "{ms: {%s}}", groupTrials)
	fields.addGroup("spec.recycler", "{recycler: {image: 'ms:1', replicas: 0, %s}}", groupTrials)

	fields.addGroup("spec.fdb", "{fdb: {%s}}", placementTrials, trials{
		"image":                          {value: "fdb:7.3.1"},
		"sidecarImage":                   {value: "sidecar:7.3.1-1"},
		"labels":                         {value: "{a: b}"},
		"sidecarResources":               {value: "{limits: {memory: 200Mi}}"},
		"serviceAccount":                 {value: "fdb"},
		"volumeClaimTemplate.apiVersion": {value: "v1"},
		"volumeClaimTemplate.kind":       {value: "PersistentVolumeClaim"},
		"volumeClaimTemplate.metadata":   {value: "{name: data}"},
		"volumeClaimTemplate.spec":       {value: largerClaim},
		"volumeClaimTemplate.status":     {value: "{phase: Bound}"},
	})

	return testkit.Fields[*metaService]{
		Resource: newMetaService("{ms: {image: 'ms:1', replicas: 0}}"),
		Objects:  referencedObjects(),
		ByPath:   fields,
	}
}
