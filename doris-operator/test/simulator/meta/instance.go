package meta

import (
	"net/http"
	"slices"
	"strconv"
)

const (
	// Deleted is the status of an instance whose data the recycler erases.
	Deleted = "DELETED"
	// BuiltInVault is the name of the vault that an instance is created with, whatever the request calls it.
	BuiltInVault = "built_in_storage_vault"
	mostObjects  = 10
)

// Instance is one warehouse. Its record names its vaults, and holds none of their keys.
type Instance struct {
	ID          string     `json:"instance_id"`
	Name        string     `json:"name"`
	UserID      string     `json:"user_id"`
	Status      string     `json:"status"`
	Clusters    []*Cluster `json:"clusters,omitempty"`
	Objects     []Object   `json:"obj_info,omitempty"`
	UsesVaults  bool       `json:"enable_storage_vault"`
	ResourceIDs []string   `json:"resource_ids,omitempty"`
	VaultNames  []string   `json:"storage_vault_names,omitempty"`
	Vaults      []Vault    `json:"-"`
}

// Object is a place in an object store.
type Object struct {
	ID               string `json:"id,omitempty"`
	UserID           string `json:"user_id,omitempty"`
	AK               string `json:"ak,omitempty"`
	SK               string `json:"sk,omitempty"`
	Bucket           string `json:"bucket,omitempty"`
	Prefix           string `json:"prefix,omitempty"`
	Endpoint         string `json:"endpoint,omitempty"`
	ExternalEndpoint string `json:"external_endpoint,omitempty"`
	Region           string `json:"region,omitempty"`
	Provider         string `json:"provider,omitempty"`
}

func (o *Object) complete() bool {
	return o != nil && !slices.Contains([]string{o.AK, o.SK, o.Bucket, o.Endpoint, o.Region}, "")
}

func (o *Object) hasProvider() bool {
	return slices.Contains([]string{"OSS", "S3", "COS", "OBS", "BOS", "GCP", "AZURE"}, o.Provider)
}

// Vault is an Object or a place in HDFS.
type Vault struct {
	ID     string  `json:"id,omitempty"`
	Name   string  `json:"name,omitempty"`
	Object *Object `json:"obj_info,omitempty"`
	HDFS   *struct {
		Conf struct {
			FSName string `json:"fs_name"`
			User   string `json:"user,omitempty"`
		} `json:"build_conf"`
		Prefix string `json:"prefix,omitempty"`
	} `json:"hdfs_info,omitempty"`
}

// createInstance follows meta_service_resource.cpp.
func (s *Store) createInstance(r Request) Reply {
	instance := &Instance{
		ID:         r.InstanceID,
		Name:       r.Name,
		UserID:     r.UserID,
		Status:     "NORMAL",
		UsesVaults: r.ObjInfo == nil,
	}

	if object := r.ObjInfo; object != nil {
		if !object.complete() || !object.hasProvider() {
			return invalid("s3 conf info err, please check it")
		}

		object.ID = "1"
		instance.Objects = append(instance.Objects, *object)
	}

	if vault := r.Vault; vault != nil {
		if vault.HDFS != nil && vault.HDFS.Conf.FSName == "" {
			return invalid("invalid fs_name")
		}

		if vault.HDFS == nil && (!vault.Object.complete() || !vault.Object.hasProvider()) {
			return invalid("s3 conf info err, please check it")
		}

		vault.ID = "1"
		vault.Name = BuiltInVault
		instance.Vaults = []Vault{*vault}
		instance.ResourceIDs = []string{vault.ID}
		instance.VaultNames = []string{vault.Name}
	}

	if r.InstanceID == "" {
		return invalid("instance id not set")
	}

	if s.Instances[r.InstanceID] != nil {
		return fail(http.StatusConflict, "instance already existed, instance_id=%s", r.InstanceID)
	}

	s.Instances[r.InstanceID] = instance

	return succeed(nil)
}

func getInstance(_ *Store, instance *Instance, _ Request) Reply { return succeed(instance) }

// dropInstance follows meta_service_resource.cpp.
func dropInstance(_ *Store, instance *Instance, _ Request) Reply {
	if len(instance.Clusters) > 0 {
		return invalid("failed to drop instance, instance has clusters")
	}

	instance.Status = Deleted

	return succeed(nil)
}

// getStores follows meta_service_resource.cpp.
func getStores(_ *Store, instance *Instance, _ Request) Reply {
	return succeed(struct {
		Objects []Object `json:"obj_info,omitempty"`
		Vaults  []Vault  `json:"storage_vault,omitempty"`
	}{instance.Objects, instance.Vaults})
}

// addObject follows meta_service_resource.cpp.
func addObject(_ *Store, instance *Instance, r Request) Reply {
	switch {
	case !r.Obj.complete():
		return invalid("s3 conf info err, please check it")
	case instance.UsesVaults:
		return invalid("Storage vault doesn't support add obj info")
	case len(instance.Objects) >= mostObjects:
		return fail(http.StatusInternalServerError,
			"this instance history has greater than 10 objs, please new another instance")
	}

	for _, old := range instance.Objects {
		old.ID = r.Obj.ID
		old.UserID = r.Obj.UserID
		if old == *r.Obj {
			return invalid("original obj infos has a same conf, please check it")
		}
	}

	r.Obj.ID = strconv.Itoa(len(instance.Objects) + 1)
	instance.Objects = append(instance.Objects, *r.Obj)

	return succeed(nil)
}

// updateKeys changes every object of the user's, and those that have no user. Vaults are not among them.
// Source: meta_service_resource.cpp.
func updateKeys(_ *Store, instance *Instance, r Request) Reply {
	if len(r.BucketUsers) == 0 {
		return invalid("nothing to update")
	}

	objects := slices.Clone(instance.Objects)
	found := false
	for _, user := range r.BucketUsers {
		if user.AK == "" || user.SK == "" || user.UserID == "" {
			return invalid("s3 bucket info err")
		}

		for i := range objects {
			object := &objects[i]
			switch {
			case object.UserID != "" && object.UserID != user.UserID:
			case object.UserID == "" && len(r.BucketUsers) > 1:
				return invalid("fail to update old instance's obj_info")
			case object.AK == user.AK && object.SK == user.SK:
				return invalid("ak sk eq original, please check it")
			default:
				object.UserID = user.UserID
				object.AK = user.AK
				object.SK = user.SK
				found = true
			}
		}
	}

	if !found {
		return invalid("fail to find the alter obj info")
	}

	instance.Objects = objects

	return succeed(nil)
}

// alterVault follows meta_service_resource.cpp.
func alterVault(_ *Store, instance *Instance, r Request) Reply {
	if r.Vault == nil || r.Vault.Object == nil {
		return invalid("Only s3 vault can be altered")
	}

	keys := r.Vault.Object
	i := slices.Index(instance.VaultNames, r.Vault.Name)
	switch {
	case keys.Bucket != "" || keys.Endpoint != "" || keys.Prefix != "" || keys.Provider != "":
		return invalid("Only ak, sk can be altered")
	case keys.AK == "" || keys.SK == "":
		return invalid("Accesskey and secretkey must be alter together")
	case i < 0:
		return invalid("invalid storage vault name, not found, name =%s", r.Vault.Name)
	case instance.Vaults[i].Object == nil:
		return invalid("%s is not s3 storage vault", r.Vault.Name)
	}

	instance.Vaults[i].Object.AK, instance.Vaults[i].Object.SK = keys.AK, keys.SK

	return succeed(nil)
}
