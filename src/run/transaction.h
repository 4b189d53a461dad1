/* The transaction of the workers' own connection, as an atomic queue drives it. */
#ifndef DRUCRON_TRANSACTION_H
#define DRUCRON_TRANSACTION_H

#include "src/db/db.h"

typedef struct dc_transaction dc_transaction;
struct dc_transaction {
    dc_db *db; /* that connection; it also has the errors of the functions below */

    dc_status (*begin)(dc_transaction *transaction);
    /* False once a worker, the server or a lost connection has ended it. Asks the server nothing. */
    bool (*is_open)(dc_transaction *transaction);
    /* An item has done what cannot be rolled back, and must not run again for another's failure. */
    bool (*must_commit)(dc_transaction *transaction);
    /* The host's last chance to write in it. From here on, DC_BUSY is a deadlock or the like. */
    dc_status (*prepare)(dc_transaction *transaction);
    /* These two do no harm if it has ended. The second says whether the connection had been lost, and leaves
     * one that works. */
    dc_status (*commit)(dc_transaction *transaction);
    bool (*roll_back)(dc_transaction *transaction);
    /* Follows them, once it is known what became of the writes. With early, a worker has committed some. */
    void (*ended)(dc_transaction *transaction, bool committed, bool early);
};

#endif
