package engine

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// withMetaService returns a testbed for disaggregated entry points, in which only a meta service runs so far.
func withMetaService(t *testing.T) *testbed {
	bed := newTestbed(t)
	bed.entryPointSuffix = "_disaggregated_entrypoint.sh"
	bed.env["FDB_ENDPOINT"] = "fdb"
	bed.env["MS_ENDPOINT"] = "ms.ns:5000"
	bed.start("ms-0")
	bed.settle()

	return bed
}

// post calls the meta service, and returns "STATUS BODY". It adds the right token, unless the operation has one.
func (b *testbed) post(operation, body string) string {
	if !strings.Contains(operation, "token=") {
		operation += "?token=" + meta.DefaultToken
	}

	dial := func(ctx context.Context, _, address string) (net.Conn, error) { return b.Dial(ctx, address) }
	client := http.Client{Transport: &http.Transport{DialContext: dial}}

	response, err := client.Post("http://ms.ns:5000/MetaService/http/"+operation, "", strings.NewReader(body))
	b.Expect(err).NotTo(HaveOccurred())

	defer response.Body.Close()

	answer, err := io.ReadAll(response.Body)
	b.Expect(err).NotTo(HaveOccurred())

	return fmt.Sprintf("%d %s", response.StatusCode, answer)
}

func TestTodaysDisaggregatedCluster(t *testing.T) {
	bed := withMetaService(t)
	bed.SafeTime = 40
	bed.env["CLUSTER_ID"] = "1751150972"
	bed.env["COMPUTE_GROUP_NAME"] = "cg_1"

	bed.start("fe-0", "fe-1", "be-0", "be-1")
	bed.settle()
	bed.Expect(bed.CreateTable("t", 6, 1)).To(Succeed())
	bed.Expect(bed.Instance("1751150972").Clusters).To(HaveLen(2))
	bed.Expect(bed.column("SHOW BACKENDS", "Tag")).To(HaveEach(ContainSubstring(`"compute_group_name":"cg_1"`)))
	bed.Expect(bed.exec(`ALTER SYSTEM DROP OBSERVER "{fe-1}:9010"`)).To(beRefusedWith("not in safe time"))

	bed.mustExec(`ALTER SYSTEM DECOMMISSION BACKEND "{be-1}:9050"`)
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")).To(Equal([]string{"6", "0"}), "nothing drops it")
	bed.Expect(bed.exec(`CANCEL DECOMMISSION BACKEND "{be-1}:9050"`)).To(beRefusedWith("Unsupported"))

	bed.stop("ms-0")
	bed.Expect(bed.exec(`ALTER SYSTEM DROPP BACKEND "{be-1}:9050"`)).To(beRefusedWith("meta service"))
}

func TestTheClusterOfMid2024(t *testing.T) {
	bed := withMetaService(t)
	bed.env["INSTANCE_ID"] = "i"
	bed.env["CLUSTER_ID"] = "cc-1"
	bed.env["CLUSTER_NAME"] = "cc"

	bed.start("fe-0", "fe-1", "be-0")
	bed.settle()
	bed.Expect(bed.Master()).To(BeEmpty(), "nobody has created the instance")

	bed.Expect(bed.post("create_instance", `{"instance_id": "i"}`)).To(HavePrefix("200"))
	bed.settle()
	bed.Expect(bed.column("SHOW FRONTENDS", "Role")).To(Equal([]string{"FOLLOWER", "OBSERVER"}))
	bed.Expect(bed.column("SHOW BACKENDS", "Alive")).To(ConsistOf("true"))
	bed.Expect(bed.exec(`ALTER SYSTEM DROPP BACKEND "{be-0}:9050"`)).To(beRefusedWith("Unsupported"))

	drop := fmt.Sprintf(`{"instance_id": "i", "cluster": {"cluster_id": "cc_1",
		"nodes": [{"cloud_unique_id": "1:i:be-0", "host": %q, "heartbeat_port": 9050}]}}`, "be-0"+domain)
	bed.Expect(bed.post("drop_node", drop)).To(HavePrefix("200"))
	bed.Expect(bed.post("drop_node", drop)).To(ContainSubstring("can not find to drop node"))

	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "Alive")).To(BeEmpty())
	bed.Expect(bed.post("drop_instance", `{"instance_id": "i"}`)).To(MatchRegexp("^400.*has clusters"))
}

func TestTheMetaServicesQuirks(t *testing.T) {
	bed := withMetaService(t)

	const (
		object  = `{"ak": "a", "sk": "s", "bucket": "b", "endpoint": "e", "region": "r", "provider": "S3"}`
		keys    = `"internal_bucket_user": [{"user_id": "u", "ak": "a", "sk": "new"}]}`
		cluster = `{"instance_id": "v", "cluster": {"cluster_id": "c", "cluster_name": "c", "type": "COMPUTE",
			"cluster_status": "SUSPENDED", "nodes": [{"cloud_unique_id": "1:v:p", "ip": "p", "heartbeat_port": 1}]}}`
	)

	// The steps depend on each other. Instance v has a vault, h is in HDFS, and l is from before vaults.
	steps := []struct {
		operation string
		body      string
		// want is a regular expression for "STATUS BODY".
		want string
	}{
		{operation: "get_instance?token=wrong", want: "^403 incorrect token, token=wrong"},
		{operation: "creat_instance", want: `^200 {"code":"OK"`},
		{
			operation: "get_instance?instance_id=v&token=" + meta.DefaultToken,
			want:      "^500.*failed to get instance",
		},
		{operation: "create_instance", body: `{"instance_id": 1}`, want: "^400"},
		{
			operation: "create_instance",
			body:      `{"instance_id": "v", "vault": {"obj_info": {"ak": "a"}}}`,
			want:      "^400",
		},
		{
			operation: "v1/create_instance",
			body:      `{"instance_id": "v", "unknown": 1, "vault": {"obj_info": ` + object + `}}`,
			want:      "^200",
		},
		{
			operation: "create_instance",
			body:      `{"instance_id": "v", "name": "other"}`,
			want:      "^409.*ALREADY_EXISTED",
		},
		{
			operation: "create_instance",
			body:      `{"instance_id": "h", "vault": {"hdfs_info": {"build_conf": {"fs_name": "hdfs://h"}}}}`,
			want:      "^200",
		},
		{
			operation: "update_ak_sk",
			body:      `{"instance_id": "v", ` + keys,
			want:      "^400.*fail to find the alter obj info",
		},
		{
			operation: "alter_s3_vault",
			body: `{"cloud_unique_id": "1:v:x",
				"vault": {"name": "built_in_storage_vault", "obj_info": {"ak": "a", "sk": "new"}}}`,
			want: "^200",
		},
		{operation: "get_obj_store_info", body: `{"cloud_unique_id": "1:v:x"}`, want: `^200.*"sk":"new"`},
		{operation: "create_instance", body: `{"instance_id": "l", "obj_info": ` + object + `}`, want: "^200"},
		{operation: "update_ak_sk", body: `{"instance_id": "l", ` + keys, want: "^200"},
		{operation: "update_ak_sk", body: `{"instance_id": "l", ` + keys, want: "^400.*ak sk eq original"},
		{operation: "add_obj_info", body: `{"cloud_unique_id": "1:l:x", "obj": ` + object + `}`, want: "^200"},
		{
			operation: "get_instance?instance_id=l&token=" + meta.DefaultToken,
			want:      `^200.*"sk":"new".*"sk":"s"`,
		},
		{operation: "get_cluster", body: `{"cloud_unique_id": "1:v:x", "cluster_id": "c"}`, want: "^404"},
		{operation: "add_cluster", body: cluster, want: "^200"},
		{operation: "add_node", body: cluster, want: "already occupied"},
		{operation: "decommission_node", body: cluster, want: "^200"},
		{
			operation: "get_cluster",
			body:      `{"cloud_unique_id": "1:v:x", "cluster_name": "c"}`,
			want:      `^200.*DECOMMISSIONING","ctime":"\d+"`,
		},
		{operation: "set_cluster_status", body: cluster, want: "^200"},
		{operation: "set_cluster_status", body: cluster, want: "^400"},
		{operation: "drop_cluster", body: cluster, want: "^200"},
		{operation: "drop_cluster", body: cluster, want: "failed to find cluster to drop"},
	}

	for _, step := range steps {
		bed.Expect(bed.post(step.operation, step.body)).To(MatchRegexp(step.want), step.operation)
	}

	bed.Expect(bed.Harms()).To(BeEmpty())

	bed.Expect(bed.post("drop_instance", `{"instance_id": "v"}`)).To(HavePrefix("200"))
	bed.Expect(bed.Harms()).To(containHarm(InstanceDropped))
}
