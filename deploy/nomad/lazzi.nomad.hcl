# A Lazzi cluster. docs/deployment.md says how to give it keys, run it and scale it.

variable "stage_address" {
  description = "The IP address of the node that keeps the recording, and so runs the stage."
  type        = string
}

variable "story" {
  description = "The path of the .play file on that node. Workers get it from the stage."
  type        = string
}

variable "recording" {
  description = "The path of the recording on that node, in a folder that exists."
  type        = string
  default     = "/var/lib/lazzi/run.db"
}

variable "program" {
  description = "The path of lazzi, which must be the same build on every node."
  type        = string
  default     = "/usr/local/bin/lazzi"
}

variable "user" {
  description = "The account that runs every process."
  type        = string
  default     = "lazzi"
}

locals {
  ports = { listen = 5570, feed = 5571, bus = 5572, http = 5573 }

  # How many workers each service can use. A second world, perception or director stands by.
  most_workers = {
    world = 2, perception = 2, director = 2, mind = 64, tactics = 64, argument = 64, planner = 64
  }
}

job "lazzi" {
  group "stage" {
    constraint {
      attribute = "${attr.unique.network.ip-address}"
      value     = var.stage_address
    }

    network {
      dynamic "port" {
        for_each = local.ports
        labels   = [port.key]
        content {
          static = port.value
        }
      }
    }

    restart {
      attempts = 10
      interval = "1m"
      delay    = "1s"
      mode     = "delay"
    }

    task "stage" {
      driver       = "raw_exec"
      user         = var.user
      kill_signal  = "SIGTERM"
      kill_timeout = "25s"

      config {
        command = var.program
        args = [
          "serve", "stage", "${NOMAD_TASK_DIR}/cluster.yaml", "--record", var.recording,
          "--quiet", "--http", "${NOMAD_ADDR_http}", "--log-format", "json",
        ]
      }

      template {
        destination = "local/cluster.yaml"
        data        = <<-EOT
          story: ${jsonencode(var.story)}
          listen: tcp://${var.stage_address}:${local.ports.listen}
          feed: tcp://${var.stage_address}:${local.ports.feed}
          bus: tcp://${var.stage_address}:${local.ports.bus}
          key: ../secrets/stage.key
          allow: allowed.txt
        EOT
      }

      template {
        destination = "secrets/stage.key"
        data        = "{{ with nomadVar \"nomad/jobs/lazzi/stage\" }}{{ .key }}{{ end }}"
      }

      # The stage reads it again whenever it changes.
      template {
        destination = "local/allowed.txt"
        data        = "{{ with nomadVar \"nomad/jobs/lazzi/stage\" }}{{ .allowed }}{{ end }}"
        change_mode = "noop"
      }

      service {
        name     = "lazzi"
        provider = "nomad"
        port     = "listen"

        check {
          name     = "alive"
          type     = "http"
          port     = "http"
          path     = "/healthz"
          interval = "5s"
          timeout  = "3s"

          check_restart {
            limit = 3
            grace = "10s"
          }
        }

        # A stage that is not ready is waiting for workers, and restarting it would not help.
        check {
          name      = "ready"
          type      = "http"
          port      = "http"
          path      = "/readyz"
          interval  = "5s"
          timeout   = "3s"
          on_update = "ignore"
        }
      }

      resources {
        cpu    = 1000
        memory = 1024
      }
    }
  }

  dynamic "group" {
    for_each = local.most_workers
    labels   = [group.key]

    content {
      count = 1

      scaling {
        min = 1
        max = group.value
      }

      network {
        port "http" {}
      }

      restart {
        attempts = 10
        interval = "1m"
        delay    = "1s"
        mode     = "delay"
      }

      task "worker" {
        driver       = "raw_exec"
        user         = var.user
        kill_signal  = "SIGTERM"
        kill_timeout = "25s" # A worker takes up to 20 s to hand its shards over.

        config {
          command = var.program
          args = [
            "serve", group.key, "--connect", "tcp://${var.stage_address}:${local.ports.bus}",
            "--key", "${NOMAD_SECRETS_DIR}/worker.key",
            "--http", "${NOMAD_ADDR_http}", "--log-format", "json",
          ]
        }

        template {
          destination = "secrets/worker.key"
          data        = "{{ with nomadVar \"nomad/jobs/lazzi\" }}{{ .worker_key }}{{ end }}"
        }

        service {
          name     = "lazzi-worker"
          provider = "nomad"
          port     = "http"
          tags     = [group.key]

          check {
            name     = "alive"
            type     = "http"
            path     = "/healthz"
            interval = "5s"
            timeout  = "3s"

            check_restart {
              limit = 3
              grace = "10s"
            }
          }
        }

        resources {
          cpu    = 500
          memory = 512
        }
      }
    }
  }
}
