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

func cloudWorld(t *testing.T) *world {
	w := newWorld(t)
	w.script = "_disaggregated"
	w.env["FDB_ENDPOINT"] = "fdb"
	w.env["MS_ENDPOINT"] = "ms.ns:5000"
	w.start("ms-0")
	w.settle()

	return w
}

// post returns "STATUS BODY".
func (w *world) post(operation, body string) string {
	if !strings.Contains(operation, "token=") {
		operation += "?token=" + meta.DefaultToken
	}

	client := http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, address string) (net.Conn, error) { return w.Dial(ctx, address) }}}
	response, err := client.Post("http://ms.ns:5000/MetaService/http/"+operation, "", strings.NewReader(body))
	w.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()

	answer, err := io.ReadAll(response.Body)
	w.Expect(err).NotTo(HaveOccurred())

	return fmt.Sprint(response.StatusCode, " ", string(answer))
}

func TestTodaysDisaggregatedCluster(t *testing.T) {
	w := cloudWorld(t)
	w.SafeTime = 40
	w.env["CLUSTER_ID"] = "1751150972"
	w.env["COMPUTE_GROUP_NAME"] = "cg_1"
	w.start("fe-0", "fe-1", "be-0", "be-1")
	w.settle()
	w.Expect(w.CreateTable("t", 6, 1)).To(Succeed())
	w.Expect(w.Instance("1751150972").Clusters).To(HaveLen(2))
	w.Expect(w.column("SHOW BACKENDS", "Tag")).To(HaveEach(ContainSubstring(`"compute_group_name":"cg_1"`)))
	w.Expect(w.Exec(hosts(`ALTER SYSTEM DROP OBSERVER "{fe-1}:9010"`))).To(refusedWith("not in safe time"))

	w.do(`ALTER SYSTEM DECOMMISSION BACKEND "{be-1}:9050"`)
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")).To(Equal([]string{"6", "0"}), "nothing drops it")
	w.Expect(w.Exec(hosts(`CANCEL DECOMMISSION BACKEND "{be-1}:9050"`))).To(refusedWith("Unsupported"))
	w.stop("ms-0")
	w.Expect(w.Exec(hosts(`ALTER SYSTEM DROPP BACKEND "{be-1}:9050"`))).To(refusedWith("meta service"))
}

func TestTheClusterOfMid2024(t *testing.T) {
	w := cloudWorld(t)
	w.env["INSTANCE_ID"] = "i"
	w.env["CLUSTER_ID"] = "cc-1"
	w.env["CLUSTER_NAME"] = "cc"
	w.start("fe-0", "fe-1", "be-0")
	w.settle()
	w.Expect(w.Master()).To(BeEmpty(), "nobody has created the instance")
	w.Expect(w.post("create_instance", `{"instance_id": "i"}`)).To(HavePrefix("200"))
	w.settle()
	w.Expect(w.column("SHOW FRONTENDS", "Role")).To(Equal([]string{"FOLLOWER", "OBSERVER"}))
	w.Expect(w.column("SHOW BACKENDS", "Alive")).To(ConsistOf("true"))
	w.Expect(w.Exec(hosts(`ALTER SYSTEM DROPP BACKEND "{be-0}:9050"`))).To(refusedWith("Unsupported"))

	drop := fmt.Sprintf(`{"instance_id": "i", "cluster": {"cluster_id": "cc_1", "nodes": [{"cloud_unique_id": "1:i:be-0", "host": %q, "heartbeat_port": 9050}]}}`, host("be-0"))
	w.Expect(w.post("drop_node", drop)).To(HavePrefix("200"))
	w.Expect(w.post("drop_node", drop)).To(ContainSubstring("can not find to drop node"))
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "Alive")).To(BeEmpty())
	w.Expect(w.post("drop_instance", `{"instance_id": "i"}`)).To(MatchRegexp("^400.*has clusters"))
}

func TestTheMetaServicesQuirks(t *testing.T) {
	w := cloudWorld(t)

	const (
		object  = `{"ak": "a", "sk": "s", "bucket": "b", "endpoint": "e", "region": "r", "provider": "S3"}`
		keys    = `"internal_bucket_user": [{"user_id": "u", "ak": "a", "sk": "new"}]}`
		cluster = `{"instance_id": "v", "cluster": {"cluster_id": "c", "cluster_name": "c", "type": "COMPUTE", "cluster_status": "SUSPENDED", "nodes": [{"cloud_unique_id": "1:v:p", "ip": "p", "heartbeat_port": 1}]}}`
	)

	for _, step := range [][3]string{
		{"get_instance?token=wrong", "", "^403 incorrect token, token=wrong"},
		{"creat_instance", "", `^200 {"code":"OK"`},
		{"get_instance?instance_id=v&token=" + meta.DefaultToken, "", "^500.*failed to get instance"},
		{"create_instance", `{"instance_id": 1}`, "^400"},
		{"create_instance", `{"instance_id": "v", "vault": {"obj_info": {"ak": "a"}}}`, "^400"},
		{"v1/create_instance", `{"instance_id": "v", "unknown": 1, "vault": {"obj_info": ` + object + `}}`, "^200"},
		{"create_instance", `{"instance_id": "v", "name": "other"}`, "^409.*ALREADY_EXISTED"},
		{"create_instance", `{"instance_id": "h", "vault": {"hdfs_info": {"build_conf": {"fs_name": "hdfs://h"}}}}`, "^200"},
		{"update_ak_sk", `{"instance_id": "v", ` + keys, "^400.*fail to find the alter obj info"},
		{"alter_s3_vault", `{"cloud_unique_id": "1:v:x", "vault": {"name": "built_in_storage_vault", "obj_info": {"ak": "a", "sk": "new"}}}`, "^200"},
		{"get_obj_store_info", `{"cloud_unique_id": "1:v:x"}`, `^200.*"sk":"new"`},
		{"create_instance", `{"instance_id": "l", "obj_info": ` + object + `}`, "^200"},
		{"update_ak_sk", `{"instance_id": "l", ` + keys, "^200"},
		{"update_ak_sk", `{"instance_id": "l", ` + keys, "^400.*ak sk eq original"},
		{"add_obj_info", `{"cloud_unique_id": "1:l:x", "obj": ` + object + `}`, "^200"},
		{"get_instance?instance_id=l&token=" + meta.DefaultToken, "", `^200.*"sk":"new".*"sk":"s"`},
		{"get_cluster", `{"cloud_unique_id": "1:v:x", "cluster_id": "c"}`, "^404"},
		{"add_cluster", cluster, "^200"},
		{"add_node", cluster, "already occupied"},
		{"decommission_node", cluster, "^200"},
		{"get_cluster", `{"cloud_unique_id": "1:v:x", "cluster_name": "c"}`, `^200.*DECOMMISSIONING","ctime":"\d+"`},
		{"set_cluster_status", cluster, "^200"},
		{"set_cluster_status", cluster, "^400"},
		{"drop_cluster", cluster, "^200"},
		{"drop_cluster", cluster, "failed to find cluster to drop"},
	} {
		w.Expect(w.post(step[0], step[1])).To(MatchRegexp(step[2]), step[0])
	}

	w.Expect(w.Harms()).To(BeEmpty())
	w.Expect(w.post("drop_instance", `{"instance_id": "v"}`)).To(HavePrefix("200"))
	w.Expect(w.Harms()).To(harmOf(InstanceDropped))
}
