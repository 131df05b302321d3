{
 "format": 1,
 "instances": [
  {
   "service": "vc_org",
   "name": "my-org",
   "uid": "ee93f597-0ed9-4afc-a008-4c880eb82dc7",
   "subresources": {
    "user": []
   },
   "params": {
    "vIPConfigure": [
     {
      "name": "internet-ipv4-v1",
      "count": 2
     }
    ],
    "resourceRealm": "ngcloud.ru",
    "organizationType": "iaas"
   }
  },
  {
   "service": "s3",
   "name": "my-s3",
   "uid": "b6b22dfa-3e73-47e5-b9cc-41c80d117d1b",
   "subresources": {
    "sub_user": []
   },
   "params": {
    "resourceRealm": "s3.msk-1.ngcloud.ru",
    "displayName": "example_company"
   }
  },
  {
   "service": "postgres",
   "name": "orders",
   "uid": "46096359-e90b-4ecf-99c0-576f13a2d514",
   "subresources": {
    "backup": [],
    "database": [
     {
      "dbName": "orders",
      "dbOwner": "app"
     }
    ],
    "user": [
     {
      "username": "app",
      "role": "ddl_user",
      "mtlsAccess": false
     }
    ]
   },
   "params": {
    "clusterConfiguration": {
     "cpu": 500,
     "memory": 512,
     "replicas": 1,
     "disk": 10
    },
    "startupConfiguration": {
     "resourceRealm": "k8s-4-ext-nubes-ru"
    },
    "accessConfiguration": {
     "masterIpSpace": "no-needed",
     "slaveIpSpace": "no-needed",
     "masterAccessList": [],
     "slaveAccessList": []
    },
    "postgresConfiguration": {
     "version": "17",
     "poolerMaster": false,
     "poolerSlave": false,
     "sslRequired": true
    },
    "postgresConf": {
     "log_disconnections": "off",
     "log_connections": "off",
     "max_connections": 100
    },
    "backupConfiguration": {
     "s3Uid": "b6b22dfa-3e73-47e5-b9cc-41c80d117d1b",
     "retain": 7,
     "schedule": "0 0 * * *",
     "incrementCount": 0
    },
    "autoscaleConfiguration": {
     "enabled": false,
     "schedule": 0,
     "quota": 100,
     "percent": 10
    },
    "mtlsConfiguration": {
     "type": "off",
     "durationCA": 175200,
     "durationServer": 43800
    }
   }
  },
  {
   "service": "flask",
   "name": "site",
   "uid": "094afdd9-5950-4274-9e6a-07f1e1d39970",
   "subresources": {},
   "params": {
    "startupConfiguration": {
     "resourceRealm": "k8s-4-ext-nubes-ru"
    },
    "clusterConfiguration": {
     "cpu": 200,
     "memory": 256,
     "replicas": 1
    },
    "accessConfiguration": {
     "domain": "flask-tcjdhaft"
    },
    "appConfiguration": {
     "gitPath": "https://git.example.com/site.git",
     "version": "3.12",
     "healthPath": ""
    },
    "jsonEnv": {
     "MODE": "production"
    }
   }
  },
  {
   "service": "widget",
   "name": "widget",
   "uid": "c351053d-563f-4314-b128-60a3136f2fc1",
   "subresources": {},
   "params": {
    "size": 3
   }
  },
  {
   "service": "vc_vdc",
   "name": "vdc",
   "uid": "ec15326d-301c-4faf-b27d-f62e4c133527",
   "subresources": {},
   "params": {
    "organizationUid": "ee93f597-0ed9-4afc-a008-4c880eb82dc7",
    "providerVdc": "provider",
    "storageConfig": [
     {
      "name": "ssd",
      "size": 100
     }
    ],
    "cpuGuaranteed": 0,
    "cpuAllocated": 80,
    "memAllocated": 200,
    "networkProvider": "network",
    "suffixName": "qwctgenm"
   }
  },
  {
   "service": "s3bucket",
   "name": "unfinished",
   "uid": "965a8925-60a4-4d11-bc10-810d373cdcac",
   "subresources": {},
   "params": {
    "s3UserUid": "b6b22dfa-3e73-47e5-b9cc-41c80d117d1b",
    "bucketName": "unfinished",
    "maxSize": "-1",
    "readAll": false,
    "listAll": false,
    "corsAll": false,
    "placement": "HOT"
   }
  },
  {
   "service": "vc_nsxt",
   "name": "edge",
   "uid": "0ad16da9-0640-4ed0-b375-50bf845666a3",
   "subresources": {},
   "params": {
    "vdcUid": "ec15326d-301c-4faf-b27d-f62e4c133527",
    "vdcType": "vdc",
    "vdcGroupUid": "",
    "needEnableAVI": false,
    "virtualServicesCount": 1,
    "ipSpaceName": "internet-ipv4-v1",
    "qosProfile": "gold",
    "routedNetConfiguration": {
     "ipAddrPool": "10.10.102.0/24",
     "mainDns": "81.22.46.22",
     "secondDns": "185.247.187.77"
    }
   }
  }
 ]
}
