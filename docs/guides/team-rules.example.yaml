format: 1

# Buckets behind the CDN. They need read_all = true.
public_buckets: ["cdn-*", "*-static"]

rules:
  - id: approved-realms
    about: Our data stays in the realms that the contract names.
    resources: [nubes_postgres, nubes_redis, nubes_nodejs]
    require:
      - {attribute: realm, one_of: [k8s-4-ext-nubes-ru]}

  - id: backups-for-a-week
    resources: [nubes_postgres]
    require:
      - {attribute: backup_configuration.s3_uid, set: true}
      - {attribute: backup_configuration.retain, min: 7}

  - id: production-has-replicas
    severity: warning
    resources: [nubes_postgres]
    when:
      - {attribute: resource_name, like: "prod-*"}
    require:
      - {attribute: cluster_configuration.replicas, min: 3}

  - id: node-needs-postgres-17
    about: The migrations of our Node.js 22 apps use features of PostgreSQL 17.
    resources: [nubes_nodejs]
    when:
      - {attribute: app_configuration.version, min: 22}
    require:
      - {via: json_env, of: nubes_postgres, attribute: postgres_configuration.version, min: 17}

  - id: gitea-database-is-internal
    resources: [nubes_gitea]
    require:
      - {via: psql_uid, attribute: access_configuration.master_ip_space, equals: no-needed}

  - id: machine-budget
    resources: [nubes_vc_vm_v3]
    limit: {sum_of: vm_cpu, max: 12}
