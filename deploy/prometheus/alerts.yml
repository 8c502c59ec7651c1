# Every replica reports the same figures from the stores, so rules take their maximum.
groups:
  - name: flash-sale
    rules:
      - alert: FlashSaleDown
        expr: absent(flash_sale_store_up)
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No replica is answering Prometheus.

      - alert: FlashSaleStoreDown
        expr: min by (store) (flash_sale_store_up{store=~"postgres|redis"}) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A replica cannot reach {{ $labels.store }}.

      - alert: FlashSaleRequestsFailing
        expr: sum(rate(flash_sale_refusals_total{code=~"unavailable|internal_error"}[1m])) > 1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: More than one request a second is answered with a 5xx.

      - alert: FlashSaleWinsNotSettling
        expr: max(flash_sale_oldest_pending_win_age_seconds) > 10
        for: 30s
        labels: { severity: page }
        annotations:
          summary: Wins are waiting for Postgres, and would be lost with Redis.

      - alert: FlashSaleWinsRejected
        expr: max(flash_sale_rejected_wins) > 0
        labels: { severity: ticket }
        annotations:
          summary: Postgres refused wins that Redis gave, so Redis may have lost data.

      - alert: FlashSaleOutboxStuck
        expr: >
          max by (topic) (flash_sale_outbox_oldest_age_seconds) > 900
          or max by (topic) (flash_sale_outbox_failed) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Messages of {{ $labels.topic }} are not being delivered.

      # The longest day has 25 hours, and the CronJob may start an hour after it ends.
      - alert: FlashSaleReportOverdue
        expr: time() - max(flash_sale_last_report_timestamp_seconds) > 26 * 3600
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: A business day has ended and has no report.
